"""What mmlint reports: frozen data that rules make and front ends show."""

from __future__ import annotations

import os
from enum import Enum
from typing import Sequence, Tuple, Union

from mmlint.records import NamedTuple, dataclass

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
    is_consequence: bool = False
    """It tells of another finding that follows from this one."""


@dataclass(frozen=True)
class SetValue:
    """Give a key a literal value; a dict replaces the old one whole.

    `variable` names a top-level variable that holds the value, to be written instead.
    """

    key: KeyPath
    value: object
    variable: str | None = None


@dataclass(frozen=True)
class RenameKey:
    key: KeyPath
    name: str


@dataclass(frozen=True)
class RemoveKey:
    key: KeyPath


Change = Union[SetValue, RenameKey, RemoveKey]


@dataclass(frozen=True)
class Finding:
    message: str
    at: Place
    related: tuple[Place, ...] = ()
    outcome: str | None = None
    """What the run would do: its error text, or what goes silently wrong."""
    help: str | None = None
    fix: tuple[Change, ...] = ()
    """The likeliest cure."""
    files: Sequence[str] = ()
    """Every file that has the fault, when one finding stands for many."""
    values: tuple[int, ...] = ()
    """The pixel values at fault, when those files are masks."""
    explains: tuple[KeyPath, ...] = ()
    """Keys that are wrong because of this fault. Other findings about them are told as its consequences."""
    severity: Severity | None = None
    """A rule leaves this empty to get its usual severity; every reported finding has one."""
    rule: str = ""
    config: str = ""
    also_in: tuple[str, ...] = ()
    """Further configs of the same run that inherit the fault."""
    fix_is_safe: bool = False
    """The fix cannot change what the user meant, so `--fix` applies it unasked. Any other is a guess."""

    @property
    def level(self) -> Severity:
        return self.severity or Severity.ERROR

    @property
    def places(self) -> tuple[Place, ...]:
        return (self.at, *self.related)


@dataclass(frozen=True)
class Skipped:
    """Something that was not checked, and why."""

    what: str
    why: str
    config: str = ""
    switched_off: bool = False
    """The settings say not to read the data."""


def format_key(key: KeyPath) -> str:
    return "".join(f"[{part}]" if isinstance(part, int) else f".{part}" for part in key).lstrip(".")


def shown_path(path: str, base: str) -> str:
    """Relative to `base` where it lies below it."""
    # On Windows an editor may write `c:/` where the shell has `C:\`.
    prefix, spelt = os.path.normcase(os.path.join(base, "")), os.path.normcase(path)
    return path[len(prefix) :] if spelt.startswith(prefix) else "." if spelt == os.path.normcase(base) else path
