"""What is kept of each function, class, method and class attribute in a file that is not a pinned release's."""

from __future__ import annotations

import binascii
import json
import zlib
from typing import Mapping

from mmlint.catalog.outline import Expression
from mmlint.records import NamedTuple

FINGERPRINT_LENGTH = 6
MARK_LENGTH = 3
"""A statement's mark need only tell it from the others of its function."""


def digest(text: str, length: int = FINGERPRINT_LENGTH) -> str:
    return binascii.b2a_base64(zlib.crc32(text.encode()).to_bytes(4, "big"), newline=False).decode()[:length]


RETURNS = digest("returns", MARK_LENGTH)
"""Among the marks of a function that returns a value."""


class PassThrough(NamedTuple):
    """A method that only hands its arguments to its parent's, as far as its own text can tell."""

    defaults: list[str]
    """The marks of its parameters that have defaults."""
    counters: list[str]
    """The attributes in which it counts or times."""
    drops_result: bool


class AttributeChange(NamedTuple):
    """A method's change to an attribute of its object or its class."""

    attribute: str
    value: Expression
    is_update: bool
    """`value` is a dict of the entries that it sets, and the others stay."""
    after_parent: bool
    line: int
    mark: str


class Member(NamedTuple):
    line: int
    fingerprint: str
    statements: list[tuple[str, list[str]]]
    """The mark and the words of each parameter and each statement, without those nested in it."""
    pass_through: PassThrough | None
    assignments: list[AttributeChange]

    @property
    def marks(self) -> list[str]:
        return [mark for mark, _ in self.statements]


def dump_members(members: Mapping[str, Member]) -> bytes:
    return json.dumps(members, separators=(",", ":")).encode()


def load_members(text: bytes) -> dict[str, Member]:
    return {
        name: Member(
            line, fingerprint, statements, passing and PassThrough(*passing), [AttributeChange(*a) for a in rows]
        )
        for name, (line, fingerprint, statements, passing, rows) in json.loads(text).items()
    }
