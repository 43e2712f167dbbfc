"""One line of plain data as tokens. Most lines recur in other configs, so each is split once."""

from __future__ import annotations

import functools
import keyword
import operator
import re
from typing import Any, Sequence, Tuple

from mmlint.config.values import Items, Table

Token = Tuple[Any, ...]
"""The containers that it may stand in; a key and its columns; a kind, its data and columns; whether a comma follows.

The data is a literal's value, a variable's name, or the container that a bracket opens. A named tuple unpacks slowly.
"""
OPEN, CLOSE, LITERAL, VARIABLE, _OTHER = range(5)
IN_THE_MAKING: dict[type, Any] = {list: tuple, dict: Table}
"""Round and curly brackets open a bare list or dict, which becomes this once it is whole."""

_TOKEN = re.compile(
    r""" *(?:(\w+|'[^']+'|"[^"]+") *([=:]) *)?(dict\(|[][(){}]|'[^']*'|"[^"]*"|[-\w.]+(?: [*/] [-\w.]+)*) *(,?)"""
)
_WORDS: dict[str, tuple[int, Any]] = {
    **{text: (OPEN, kind) for text, kind in (("dict(", Table), ("[", Items), ("(", list), ("{", dict))},
    **{text: (CLOSE, kinds) for text, kinds in ((")", (Table, list)), ("]", (Items,)), ("}", (dict,)))},
    **dict.fromkeys((*keyword.kwlist, "dict", "__debug__"), (_OTHER, None)),
    **{str(value): (LITERAL, value) for value in (True, False, None)},
}
_SIGNS = {"*": operator.mul, "/": operator.truediv}
_LONGEST_LINE = 300


@functools.lru_cache(maxsize=8192)
def tokens_of(line: str) -> Sequence[Token] | None:
    """None unless the whole line, which is ASCII, is plain."""
    if len(line) > _LONGEST_LINE or not line.isprintable() or "\\" in line:
        return None
    tokens, place = [], 0
    while match := _TOKEN.match(line, place):
        written_key, sign, text, comma = match.groups()
        (_, place), (key_start, key_end), _, (start, end), _ = match.regs
        kind, data = _meaning(text)
        if kind == _OTHER or (comma and kind == OPEN) or (sign and kind == CLOSE):
            return None
        key, homes = _key(written_key, sign) if sign else (None, data if kind == CLOSE else (Items, list))
        tokens.append((homes, key, key_start + 1, key_end + 1, kind, data, start + 1, end + 1, bool(comma)))
    return tuple(tokens) if line[place:].lstrip()[:1] in ("", "#") else None


@functools.lru_cache(maxsize=4096)
def _key(text: str, sign: str) -> tuple[Any, tuple[type, ...]]:
    kind, key = _meaning(text)
    if sign == "=":
        return key, (Table,) if kind == VARIABLE else ()
    return key, (dict,) if kind == LITERAL and type(key) is str else ()


@functools.lru_cache(maxsize=4096)
def _meaning(text: str) -> tuple[int, Any]:
    if text in _WORDS:
        return _WORDS[text]
    if text[0] in "'\"":
        return LITERAL, text[1:-1]
    if text.isidentifier():
        return VARIABLE, text
    try:
        return LITERAL, _number(text)
    except (ValueError, ArithmeticError):
        return _OTHER, None


def _number(text: str) -> Any:
    """Or a product or quotient of numbers, as learning rates are written."""
    if " " in text:
        left, sign, right = text.rsplit(" ", 2)
        return _SIGNS[sign](_number(left), _number(right))
    # Neither `inf` nor `007` is a number to Python's parser.
    is_float = text.strip("-_0123456789") and text[-1] in ".0123456789"
    return float(text) if is_float else int(text, 0)
