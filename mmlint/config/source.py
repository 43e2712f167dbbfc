"""A config file's text after template replacement, with positions that still point into the file as written."""

from __future__ import annotations

import bisect
import functools
import itertools
import os
import re
import sys
from typing import Any

from mmlint.config.limits import MOST_BYTES, LimitExceeded
from mmlint.config.problems import LoadProblem, Unreadable, record
from mmlint.encoding import likely_encoding
from mmlint.findings import Finding, Severity, Span

_FILE_TEMPLATE = r"\{\{\s*(?P<file>fileDirname|fileBasenameNoExtension|fileBasename|fileExtname)\s*\}\}"
_BASE_TEMPLATE = r"\{\{\s*_base_\.(?P<key>[\w.]+)\s*\}\}"
_ENVIRONMENT_TEMPLATE = r"""\{\{['"]?\s*\$(?P<variable>\w+)\s*:\s*(?P<default>\S{0,500}?)\s*['"]?\}\}"""
REPLACEMENT = "\ufffd"
_USUAL_BYTES = 32 * 1024
_KEYWORDS_HAVE_PLACES = sys.version_info >= (3, 9)
_new = tuple.__new__
PLACEHOLDER = "_base_template_"
UNSET_VARIABLE = "_unset_environment_variable_"


def read_content(path: str) -> bytes:
    """Up to one byte past the limit. One `read` of that many would reserve them all for every small file."""
    with open(path, "rb") as file:
        start = file.read(_USUAL_BYTES)
        return start + file.read(MOST_BYTES + 1 - _USUAL_BYTES) if len(start) == _USUAL_BYTES else start


def read_text(path: str, problems: list[Finding], content: bytes | None = None) -> str:
    try:
        content = content or read_content(path)
    except OSError as error:
        raise Unreadable(LoadProblem.SYNTAX.at(Span(path), f"the file cannot be read: {error.strerror}")) from error
    if len(content) > MOST_BYTES:
        raise LimitExceeded(f"the file is larger than {MOST_BYTES // 2**20} MiB", Span(path, 1, 1))
    try:
        return content.decode()
    except UnicodeDecodeError as error:
        before, likely = content[: error.start].decode().split("\n"), likely_encoding(error)
        span = Span(path, len(before), len(before[-1]) + 1)
        looks = f" (it looks like {likely})" if likely else ""
        message = f"the file is not UTF-8{looks}: it holds the byte 0x{content[error.start]:02x}"
        problems.append(LoadProblem.SYNTAX.at(span, message, "save it as UTF-8; a coding line does not help"))
        # A guess at a code page could turn paths and names into others, which would be further findings.
        return content.decode(likely if likely and likely.startswith("UTF") else "utf-8", "replace")


class SourceText:
    def __init__(self, path: str, text: str, problems: list[Finding]) -> None:
        self.path = path
        self.problems = problems
        self.placeholders: dict[str, tuple[str, ...]] = {}
        """The strings that stand for `{{_base_.a.b}}`, and the keys that they name."""
        self._shifts: dict[int, list[tuple[int, int]]] = {}
        self.garbled = bool(problems) and REPLACEMENT in text
        """Bytes that are not UTF-8 were replaced. What follows from that is no second mistake."""
        if text.startswith("\ufeff") and not path.endswith((".yaml", ".yml")):
            message = "the file starts with a byte order mark"
            problems.append(LoadProblem.SYNTAX.at(Span(path, 1, 1), message, "save it as UTF-8 without BOM"))
        self._take(text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n"))

    def _take(self, text: str) -> None:
        self.text = text
        self._lines = [] if text.isascii() else text.split("\n")
        self._byte_ends: dict[int, list[int]] = {}
        self.is_plain = not self._lines and not self._shifts
        """Its bytes, its characters and the columns of the file as written are the same."""

    @property
    def has_templates(self) -> bool:
        return "{{" in self.text

    def replace_templates(self, *, environment: bool) -> bool:
        """Returns whether there were any."""
        if not self.has_templates:
            return False
        pattern = re.compile("|".join([_FILE_TEMPLATE, _BASE_TEMPLATE, *[_ENVIRONMENT_TEMPLATE] * environment]))
        lines = [self._replace_in(line, number, pattern) for number, line in enumerate(self.text.split("\n"), 1)]
        self._take("\n".join(lines))
        if len(self.text) > 2 * MOST_BYTES:
            raise LimitExceeded("the file's templates make it too large", Span(self.path, 1, 1))
        return bool(self._shifts)

    @functools.cached_property
    def encoded_lines(self) -> list[bytes]:
        return self.text.encode(errors="replace").split(b"\n")

    def pasting_cure(self, line: int) -> str | None:
        """For a syntax error on `line` that comes from copying text out of a page."""
        nearby = "\n".join(self.text.split("\n")[max(line - 2, 0) : line])
        if "```" in nearby:
            return "remove the Markdown code fence"
        if "\xa0" in nearby:
            return "replace the no-break space here or just above with a plain space"
        return None

    def between(self, line: int, start: int, end_line: int, end: int) -> str:
        """The text between two UTF-8 offsets."""
        first, *others = self.encoded_lines[line - 1 : end_line]
        pieces = [first[start:], *others[:-1], others[-1][:end]] if others else [first[start:end]]
        return b"\n".join(pieces).decode(errors="replace")

    def span(self, line: int, start: int, end_line: int, end: int) -> Span:
        """The place of a stretch of `text`, from character offsets within its lines."""
        if self._shifts:
            start, end = self._unshift(line, start), self._unshift(end_line, end)
        return Span(self.path, line, start + 1, end_line, end + 1)

    def span_of(self, node: Any) -> Span:
        if self.is_plain:  # nearly always, and for every value
            return _new(Span, (self.path, node.lineno, node.col_offset + 1, node.end_lineno, node.end_col_offset + 1))
        return self._byte_span(node.lineno, node.col_offset, node.end_lineno, node.end_col_offset)

    def keyword_span(self, keyword: Any) -> Span:
        if self.is_plain and _KEYWORDS_HAVE_PLACES:
            line, start = keyword.lineno, keyword.col_offset + 1
            return _new(Span, (self.path, line, start, line, start + len(keyword.arg)))
        name = keyword.arg.encode()
        if _KEYWORDS_HAVE_PLACES:
            return self._byte_span(keyword.lineno, keyword.col_offset, keyword.lineno, keyword.col_offset + len(name))
        number, end = keyword.value.lineno, keyword.value.col_offset
        while number > 0 and (start := self.encoded_lines[number - 1].rfind(name, 0, end)) < 0:
            number, end = number - 1, None
        return self._byte_span(number, start, number, start + len(name)) if number else self.span_of(keyword.value)

    def _byte_span(self, line: int, start: int, end_line: int, end: int) -> Span:
        """From UTF-8 offsets, which is how `ast` counts."""
        if self._lines:
            start, end = self._characters(line, start), self._characters(end_line, end)
        return self.span(line, start, end_line, end)

    def _characters(self, line: int, offset: int) -> int:
        text = self._lines[line - 1] if line <= len(self._lines) else ""
        if text.isascii():
            return offset
        if line not in self._byte_ends:
            self._byte_ends[line] = list(itertools.accumulate(len(part.encode(errors="replace")) for part in text))
        return bisect.bisect(self._byte_ends[line], offset)

    def _unshift(self, line: int, offset: int) -> int:
        shifts = self._shifts.get(line, ())
        passed = bisect.bisect(shifts, (offset + 1, -2 * MOST_BYTES))
        return offset - shifts[passed - 1][1] if passed else offset

    def _replace_in(self, line: str, number: int, pattern: re.Pattern[str]) -> str:
        shifts: list[tuple[int, int]] = []

        def replace(match: re.Match[str]) -> str:
            text = self._expand(match, Span(self.path, number, match.start() + 1, number, match.end() + 1))
            shift = (shifts[-1][1] if shifts else 0) + len(text) - len(match.group())
            shifts.append((match.end() + shift, shift))
            return text

        replaced = pattern.sub(replace, line)
        if shifts:
            self._shifts[number] = shifts
        return replaced

    def _expand(self, match: re.Match[str], span: Span) -> str:
        if match["file"]:
            folder, name = os.path.split(self.path)
            stem, extension = os.path.splitext(name)
            parts = dict(fileDirname=folder, fileBasename=name, fileBasenameNoExtension=stem, fileExtname=extension)
            return parts[match["file"]].replace("\\", "/")
        if match["key"]:
            self.placeholders[PLACEHOLDER + match["key"]] = tuple(match["key"].split("."))
            return f'"{PLACEHOLDER}{match["key"]}"'
        name, default = match["variable"], match["default"]
        if value := os.environ.get(name, default):
            # mmengine 0.10 puts the default into a pattern unescaped, so such a template never matches itself.
            return match.group() if re.search(r"[+?^$(\[]", default) else value
        message = f"loading fails unless the environment variable `{name}` is set"
        help = "set it, or give a default after the colon"
        record(LoadProblem.TEMPLATE.at(span, message, help, severity=Severity.WARNING), self.problems)
        return UNSET_VARIABLE
