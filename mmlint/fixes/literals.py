"""Writing values in the language and the style of the file that gets them."""

from __future__ import annotations

import json
import keyword
import math
import re
from typing import Any

from mmlint.fixes.text import STRING, Text
from mmlint.records import NamedTuple

_NARROWEST, _WIDEST = 79, 120


class Unwritable(Exception):
    """No literal gives this value: it is unknown, or the file's language lacks its type."""


class Code(NamedTuple):
    """An expression, to be written as it is."""

    source: str


def is_name(key: object) -> bool:
    return isinstance(key, str) and key.isidentifier() and not keyword.iskeyword(key)


class Style(NamedTuple):
    language: str
    """"py", "json" or "yaml"."""
    quote: str
    braces: bool
    step: str
    width: int

    @classmethod
    def of(cls, path: str, text: Text) -> Style:
        language = path.rpartition(".")[2].replace("yml", "yaml")
        quotes = [string[0] for string in re.findall(STRING, text.content)]
        indents = [line[: len(line) - len(line.lstrip())] for line in text.lines if line[:1].isspace() and line.strip()]
        step = min(indents, key=len, default="    ")
        return cls(
            language,
            quote='"' if language == "json" or quotes.count('"') > quotes.count("'") else "'",
            braces=language != "py" or ("dict(" not in text.content and bool(re.search(r"\{\s*['\"]", text.content))),
            step=step if len(step) <= 4 else "    ",
            width=min(max(_NARROWEST, *map(len, text.lines)), _WIDEST),
        )

    def write(self, value: Any, indent: str = "", column: int = 0) -> str:
        """Starting at `column` of a line with that indent; on several lines if one is too short."""
        flat = self.flat(value)
        if column + len(flat) < self.width or isinstance(value, Code) or not isinstance(value, (dict, list, tuple)):
            return flat
        inner = indent + self.step
        lines = [label + self.write(part, inner, len(inner + label)) for label, part in self._parts(value)]
        opening, closing = self._brackets(value)
        body = opening + ",".join(f"\n{inner}{line}" for line in lines)
        if closing == ")" and isinstance(value, dict):
            return body + closing
        return f"{body}{',' if self.language == 'py' and lines else ''}\n{indent}{closing}"

    def flat(self, value: Any) -> str:
        if isinstance(value, Code):
            return value.source
        if not isinstance(value, (dict, list, tuple)):
            return self._scalar(value)
        opening, closing = self._brackets(value)
        lone_comma = "," if opening == "(" and len(value) == 1 else ""
        return opening + ", ".join(label + self.flat(part) for label, part in self._parts(value)) + lone_comma + closing

    def label(self, key: object, *, braces: bool) -> str:
        """What stands before the value of an entry."""
        if braces:
            return f"{self._scalar(key)}: "
        if not is_name(key):
            raise Unwritable
        return f"{key}="

    def _parts(self, value: Any) -> list[tuple[str, Any]]:
        if not isinstance(value, dict):
            return [("", item) for item in value]
        return [(self.label(key, braces=self._in_braces(value)), part) for key, part in value.items()]

    def _in_braces(self, value: dict[Any, Any]) -> bool:
        return self.braces or not all(map(is_name, value))

    def _brackets(self, value: Any) -> tuple[str, str]:
        if isinstance(value, dict):
            return ("{", "}") if self._in_braces(value) else ("dict(", ")")
        return ("(", ")") if isinstance(value, tuple) and self.language == "py" else ("[", "]")

    def _scalar(self, value: Any) -> str:
        if value is not None and type(value) not in (bool, int, float, str):
            raise Unwritable
        if self.language == "yaml":
            return _yaml_scalar(value)
        if self.language == "json":
            return json.dumps(value, ensure_ascii=False)
        if isinstance(value, float) and not math.isfinite(value):
            return f"float({self.quote}{value}{self.quote})"
        written = repr(value)
        if isinstance(value, str) and self.quote not in value:
            return self.quote + written[1:-1] + self.quote
        return written


def _yaml_scalar(value: object) -> str:
    import yaml

    # Dumped inside brackets, a string gets the quotes that it needs in any context.
    return yaml.safe_dump([value], default_flow_style=True, allow_unicode=True, width=1 << 30).strip()[1:-1]
