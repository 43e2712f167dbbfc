"""What mmlint reports: frozen data that rules make and front ends show."""

from __future__ import annotations

from dataclasses import dataclass
from enum import Enum
from typing import NamedTuple, Tuple, Union

KeyPath = Tuple[Union[str, int], ...]
"""A path in the merged config: dict keys and list indices."""

COMMAND_LINE = "--cfg-options"
"""The path of a span that lies in the command line's overrides; its lines are the overrides, in order."""


class Severity(str, Enum):
    ERROR = "error"
    WARNING = "warning"
    NOTE = "note"

    @property
    def rank(self) -> int:
        return ("note", "warning", "error").index(self.value)


class Span(NamedTuple):
    """A stretch of a file, or a whole file or folder. Lines and columns count characters from 1; the end is open."""

    path: str
    line: int | None = None
    column: int | None = None
    end_line: int | None = None
    end_column: int | None = None


class Place(NamedTuple):
    """A span, what it contributes to a finding, and its key if it is part of the config."""

    message: str
    span: Span
    key: KeyPath | None = None


@dataclass(frozen=True)
class SetValue:
    """Give a key a literal value. `variable` names a top-level variable that holds it, to be written instead."""

    key: KeyPath
    value: object
    variable: str | None = None


@dataclass(frozen=True)
class RenameKey:
    key: KeyPath
    name: str


Change = Union[SetValue, RenameKey]


@dataclass(frozen=True)
class Finding:
    message: str
    at: Place
    related: tuple[Place, ...] = ()
    outcome: str | None = None
    """What the run would do: its error text, or what goes silently wrong."""
    help: str | None = None
    fix: tuple[Change, ...] = ()
    """The cure, when it has one right answer."""
    files: tuple[str, ...] = ()
    """Every file that has the fault, when one finding stands for many."""
    severity: Severity | None = None
    """A rule leaves this empty to get its usual severity; every reported finding has one."""
    rule: str = ""
    config: str = ""


@dataclass(frozen=True)
class Skipped:
    """Something that was not checked, and why."""

    what: str
    why: str
    config: str = ""


@dataclass(frozen=True)
class Checked:
    """Something that was checked, in a few words for the summary line: "1,000 masks"."""

    what: str


def format_key(key: KeyPath) -> str:
    return "".join(f"[{part}]" if isinstance(part, int) else f".{part}" for part in key).lstrip(".")
