"""Users' text stays text: nothing in it may act on a terminal."""

from __future__ import annotations

import re

# Control characters, line and direction marks, and the surrogates that stand for undecodable bytes.
_UNSAFE = "[\x00-\x1f\x7f-\x9f\u200e\u200f\u2028-\u202e\u2066-\u2069\ufeff\ud800-\udfff]"
# CI runners obey `##[` anywhere in a line of the log, and `::` at its start.
_COMMAND = r"(?<=#)#(?=(?:vso)?\[)|^\s*:(?=:)"


def printable(text: str) -> str:
    if text.isprintable() and "##" not in text and "::" not in text:
        return text
    text = re.sub(_UNSAFE, lambda match: ascii(match.group())[1:-1], text)
    return re.sub(_COMMAND, lambda match: f"{match.group()[:-1]}\\x{ord(match.group()[-1]):02x}", text)
