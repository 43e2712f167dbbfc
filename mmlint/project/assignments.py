"""What a script does to the config that it has loaded, when it is started without options of its own."""

from __future__ import annotations

from typing import Any, Tuple, Union

from mmlint.findings import Span
from mmlint.records import Enum, NamedTuple


class Mark(Enum):
    EVERY = "every entry"
    """In a key."""
    UNSURE = "computed, or set only sometimes"
    REMOVED = "removed"


Key = Tuple[Union[str, int, Mark], ...]


class Assignment(NamedTuple):
    key: Key
    value: Any
    span: Span
