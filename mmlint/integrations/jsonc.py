"""Adding to JSON with comments and trailing commas, as VS Code reads it, without rewriting what is there."""

from __future__ import annotations

import json
import re
from typing import Any

from mmlint.integrations.project_file import Malformed, insert

_STRING = r'"(?:[^"\\\n]|\\.)*"'
_COMMENT = re.compile(rf"({_STRING})|//[^\r\n]*|/\*[\s\S]*?\*/")
_TRAILING_COMMA = re.compile(rf"({_STRING}|[\[{{]\s*,)|,(?=\s*[\]}}])")
_SEPARATORS = re.compile(r"[\s,:]*")
_DECODER = json.JSONDecoder(strict=False)


class JsoncDocument:
    def __init__(self, text: str) -> None:
        self._text = text
        # Blanks stand in for what JSON forbids, so that offsets hold in all three texts.
        self._code = _COMMENT.sub(_blank, text)
        self._json = _TRAILING_COMMA.sub(_blank, self._code)
        self.start = len(text) - len(self._code.lstrip())

    @property
    def empty(self) -> bool:
        return not self._code.strip()

    def parse(self) -> Any:
        try:
            return _DECODER.decode(self._json)
        except json.JSONDecodeError as error:
            raise Malformed(f"invalid JSON ({error.msg[0].lower()}{error.msg[1:]})", error.pos) from None

    def members(self) -> dict[str, int]:
        """Where each value of the top-level object starts."""
        starts = {}
        offset = self._next(self.start + 1)
        while self._json[offset] != "}":
            key, offset = _DECODER.raw_decode(self._json, offset)
            starts[key] = self._next(offset)
            offset = self._next(self._end(starts[key]))
        return starts

    def append(self, container: int, value: object, key: str | None = None) -> str:
        """The text with one more item in the array, or member in the object, that starts at `container`."""
        closer = self._end(container) - 1
        last = len(self._code[:closer].rstrip())
        outer, step = self._indentation(container), self._indentation_step()
        entry = (f"{json.dumps(key)}: " if key else "") + json.dumps(value, indent=step, ensure_ascii=False)
        addition = f"\n{entry}".replace("\n", f"\n{outer}{step}") + ("," if self._code[last - 1] == "," else "")
        after_comments = len(self._text[:closer].rstrip())
        if "\n" not in self._text[after_comments:closer]:
            addition += f"\n{outer}"
        text = insert(self._text, after_comments, addition)
        return text if self._code[last - 1] in ",[{" else insert(text, last, ",")

    def _next(self, offset: int) -> int:
        separators = _SEPARATORS.match(self._json, offset)
        return separators.end() if separators else offset

    def _end(self, start: int) -> int:
        return _DECODER.raw_decode(self._json, start)[1]

    def _indentation(self, offset: int) -> str:
        line = self._text[self._text.rfind("\n", 0, offset) + 1 : offset]
        return line[: len(line) - len(line.lstrip(" \t"))]

    def _indentation_step(self) -> str:
        first = re.search(r'^([ \t]+)"', self._text, re.MULTILINE)
        return first.group(1) if first else "    "


def _blank(match: re.Match[str]) -> str:
    return match.group(1) or " " * len(match.group())
