"""The config that a log holds: the merged one that both generations print, or pieces that somebody pasted."""

from __future__ import annotations

import ast
import builtins
import re
from typing import Iterator, Sequence

from mmlint.explain.reading import Log
from mmlint.records import NamedTuple

_HEADING = " - INFO - Config:"
_STAMP = re.compile(r"(?:\d{4}[-/])?\d\d[-/]\d\d \d\d:\d\d:\d\d(?:,\d+)? - \w+$")
_TIME = r"\d{4}[-/]\d\d[-/]\d\d|\d\d:\d\d:\d\d(?:[.,]\d+)?| *\d+\.\d+(?:s\s+\d+)?"
_CONFIG_LINE = re.compile(r"$|[ \t)\]}#]|[^\W\d]\w* ?=")
_ASIDE = re.compile(r"Warning: | - WARNING - |^\[W\d* |NCCL (?:INFO|WARN)|^(?:WARNING|INFO):")
_MOST_PASTED_CHARACTERS = 200_000
_MOST_STATEMENTS = 300
_ASSIGNMENT = re.compile(r"(?<![\w.])[A-Za-z_]\w{0,60} ?= ?(?:dict)?[(\[]|^ *[A-Za-z_]\w{0,60} = [-\w'\".]+ *$", re.M)
_BRACKET = re.compile(r"""'[^'\n]*'|"[^"\n]*"|#.*|([(\[{])|([)\]}])""")
_QUOTING = re.compile(r"^(?:>(?: |$))+", re.M)


class ConfigLine(NamedTuple):
    text: str
    row: int
    """The index of the log's line."""
    margin: int
    """The width of what stands before it there, such as `[rank0]: `."""


class LoggedConfig(NamedTuple):
    lines: Sequence[ConfigLine]
    start: int
    """The index of the line from which the log tells of this config's run."""
    distributed: bool = False
    is_whole: bool = True
    undefined: Sequence[str] = ()
    """Variables that the pasted pieces use, and that were not pasted."""


def printed_config(log: Log) -> LoggedConfig | None:
    """The last one, where several runs share a log."""
    headings = [index for index, line in enumerate(log.lines) if line.rstrip().endswith(_HEADING)]
    if not headings:
        return None
    start = headings[-1] + 1
    prefix = _prefix_like(_STAMP.sub("", log.lines[start - 1].rstrip()[: -len(_HEADING)][:200]))
    if not any(prefix.match(line) for line in log.lines[start : start + 5]):
        prefix = _prefix_like("")
    distributed = any("Distributed training: True" in line for line in log.lines[max(0, start - 40) : start])
    return LoggedConfig(list(_own_lines(log, start, prefix)), start, distributed)


def _prefix_like(lead: str) -> re.Pattern[str]:
    """What a launcher or a container puts before each line. Its times run on, while its rank stays."""
    text = lead.rstrip()
    parts = re.split(f"({_TIME})", text)
    pattern = "".join(f"(?:{_TIME})" if index % 2 else re.escape(part) for index, part in enumerate(parts))
    return re.compile(f"{pattern}(?:{re.escape(lead[len(text) :])}|$)")


def _own_lines(log: Log, start: int, prefix: re.Pattern[str]) -> Iterator[ConfigLine]:
    """Other processes write into the middle of it."""
    quoted_row = None
    for row in range(start, len(log.lines)):
        if (match := prefix.match(log.lines[row])) is None:
            continue
        text = log.lines[row][match.end() :]
        if row == quoted_row and re.match(r"  \S", text):
            continue  # the line of source that Python shows under a warning
        if _CONFIG_LINE.match(text):
            yield ConfigLine(text, row, match.end())
        elif _ASIDE.search(text):
            quoted_row = row + 1
        else:
            return


def pasted_config(log: Log) -> LoggedConfig | None:
    """Every assignment of plain values, wherever it stands in the text, if one of them is the model."""
    mentions = [row for row, line in enumerate(log.lines) if "model" in line and re.search(r"\bmodel ?= ?dict\(", line)]
    if not mentions:
        return None
    first = max(0, mentions[-1] - 500)
    # Quotation marks become spaces, so that columns stay.
    text = _QUOTING.sub(lambda marks: " " * len(marks.group()), "\n".join(log.lines[first : first + 2000]))
    lines: list[ConfigLine] = []
    defined: set[str] = set()
    undefined: set[str] = set()
    for start, source, statement in _statements(text[:_MOST_PASTED_CHARACTERS]):
        names = [node for node in ast.walk(statement) if isinstance(node, ast.Name)]
        undefined |= {name.id for name in names[1:] if name.id not in defined and not hasattr(builtins, name.id)}
        defined.add(names[0].id)
        row, margin = first + text.count("\n", 0, start), start - text.rfind("\n", 0, start) - 1
        lines += [ConfigLine(line, row + n, 0 if n else margin) for n, line in enumerate(source.split("\n"))]
    return LoggedConfig(lines, 0, is_whole=False, undefined=sorted(undefined)) if "model" in defined else None


def _statements(text: str) -> Iterator[tuple[int, str, ast.AST]]:
    position = 0
    for _ in range(_MOST_STATEMENTS):
        if (match := _ASSIGNMENT.search(text, position)) is None:
            return
        start = match.end() - len(match.group().lstrip())
        end = _closing(text, start) if match.group().endswith(("(", "[")) else match.end()
        position = match.end()
        try:
            statement = ast.parse(text[start:end]).body[0]
        except (SyntaxError, ValueError, RecursionError, MemoryError, IndexError):
            continue
        position = end
        # `dict(...)[0]` or `(1, 2) * n` goes on past its bracket.
        if not text.startswith("_base_", start) and not re.match(r" *[*+/.\[]", text[end : end + 9]):
            yield start, text[start:end], statement


def _closing(text: str, start: int) -> int:
    """Just after the bracket that closes the first one; `start` if none does."""
    depth = 0
    for token in _BRACKET.finditer(text, start):
        depth += bool(token[1]) - bool(token[2])
        if token[2] and not depth:
            return token.end()
    return start
