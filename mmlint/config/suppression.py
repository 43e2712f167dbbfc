"""`# mmlint: ignore[rule]` comments."""

from __future__ import annotations

import contextlib
import functools
import io
import re
from typing import Iterator, Mapping

from mmlint.findings import Finding, Span
from mmlint.records import NamedTuple

_COMMENT = r"#\s*mmlint\s*:\s*ignore(?P<file>-file)?\b(?:\s*\[(?P<rules>[^\]]*)\])?"


class Suppression(NamedTuple):
    span: Span
    rules: tuple[str, ...]
    """Empty for every rule."""
    line: int | None
    """None for the whole file."""


def read_suppressions(texts: Mapping[str, str]) -> list[Suppression]:
    return [suppression for path, text in texts.items() for suppression in _in_file(path, text)]


def is_suppressed(finding: Finding, suppressions: list[Suppression]) -> bool:
    """A comment may stand at any place of a finding, so a child can silence what lies in a base or in the data."""
    for span, rules, line in suppressions:
        if not rules or finding.rule in rules:
            if line is None and span.path in (finding.config, finding.at.span.path):
                return True
            if any(place.span.path == span.path and line in _lines_of(place.span) for place in finding.places):
                return True
    return False


def _lines_of(span: Span) -> tuple[int, ...]:
    return tuple(line for line in (span.line, span.end_line) if line)


@functools.lru_cache(maxsize=256)
def _in_file(path: str, text: str) -> tuple[Suppression, ...]:
    lines, found = text.split("\n"), []
    for number, column, comment in _comments(path, text):
        if match := re.search(_COMMENT, comment):
            rules = tuple(filter(None, (name.strip() for name in (match["rules"] or "").split(","))))
            target = number
            # On a line of its own, it speaks of the next line of code.
            while target < len(lines) and lines[target - 1].strip()[:1] in ("#", ""):
                target += 1
            span = Span(path, number, column + match.start() + 1, number, column + match.end() + 1)
            found.append(Suppression(span, rules, None if match["file"] else target))
    return tuple(found)


def _comments(path: str, text: str) -> Iterator[tuple[int, int, str]]:
    if not path.endswith(".py"):
        yield from ((number, 0, line) for number, line in enumerate(text.split("\n"), 1))
        return
    import tokenize

    with contextlib.suppress(tokenize.TokenError, SyntaxError):
        tokens = tokenize.generate_tokens(io.StringIO(text).readline)
        yield from ((*token.start, token.string) for token in tokens if token.type == tokenize.COMMENT)
