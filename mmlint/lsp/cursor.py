"""Where the cursor stands in text that may not parse, and ways to make that text load."""

from __future__ import annotations

import re
from typing import Iterator

from mmlint.fixes.text import COMMENT, STRING
from mmlint.records import NamedTuple, dataclass

_TOKEN = re.compile(rf"(?P<comment>{COMMENT})|{STRING}|(?P<open>\bdict\s*\(|[(\[{{])|(?P<close>[)\]}}])|,|['\"].*")
_FILLER = rf"(?:\s|{COMMENT}[\r\n])*"
_TYPE = re.compile(rf"""{_FILLER}(?P<entry>(?:type\s*=|['"]type['"]\s*:)\s*(?P<quote>['"]))(?P<word>[\w.]*)""")
_KEY = re.compile(rf"""{_FILLER}(?P<entry>(?P<quote>['"]?))(?P<word>\w*)""")
_WORD = re.compile(r"[\w.]*")
_CLOSING = {"(": ")", "[": "]", "{": "}"}


@dataclass
class _Bracket:
    start: int
    opening: str
    entry: int
    """Where its current entry begins."""


class Cursor(NamedTuple):
    """In a dict: within the name of its type, or else within a key."""

    in_type: bool
    in_braces: bool
    word: tuple[int, int]
    dict_start: int
    repairs: list[str]
    """Whole texts that may load, in which the dict starts at the same place. The most complete comes first."""


def locate(content: str, offset: int) -> Cursor | None:
    brackets = _open_brackets(content, offset)
    if not brackets or brackets[-1].opening in ("(", "["):
        return None
    inner, in_braces = brackets[-1], brackets[-1].opening == "{"
    match = _TYPE.fullmatch(content, inner.entry, offset) or _KEY.fullmatch(content, inner.entry, offset)
    in_type = match is not None and match.re is _TYPE
    if match is None or (not in_type and bool(match["quote"]) != in_braces):
        return None
    rest = _WORD.match(content, offset)
    end = rest.end() if rest else offset
    front, back = content[: match.start("entry")], content[end:]
    back = back[1:] if match["quote"] and back.startswith(match["quote"]) else back
    key = "type" if in_type else "_"
    label = f'"{key}":' if in_braces else f"{key}="
    repairs = list(_repairs(front, label, back, [_CLOSING[bracket.opening[-1]] for bracket in reversed(brackets)]))
    return Cursor(in_type, in_braces, (match.start("word"), end), inner.start, repairs)


def _open_brackets(content: str, offset: int) -> list[_Bracket]:
    brackets: list[_Bracket] = []
    for token in _TOKEN.finditer(content, 0, offset):
        if token["open"]:
            brackets.append(_Bracket(token.start(), token["open"], token.end()))
        elif token["close"]:
            del brackets[-1:]
        elif token.group() == "," and brackets:
            brackets[-1].entry = token.end()
    return brackets


def _repairs(front: str, label: str, back: str, closings: list[str]) -> Iterator[str]:
    if re.match(r"\s*[=:]", back):
        yield front + label[:-1] + back
    entry = f'{front}{label}"_"'
    for count in range(len(closings)):
        closed = entry + "".join(closings[:count])
        yield from (closed + back, f"{closed},{back}")
    closed = entry + "".join(closings)
    yield from (closed + back, closed)
