"""The header of numpy's .npy format."""

from __future__ import annotations

import math
import re
from typing import BinaryIO

from mmlint.datasets.facts import Cause
from mmlint.datasets.scanning.files import UnreadableFile
from mmlint.records import NamedTuple

MAX_HEADER_BYTES = 10_000
"""numpy's own limit."""

_TYPE = re.compile(r"""['"]descr['"]\s*:\s*['"]([<>|=])([biuf])(\d{1,2})['"]""")
_SHAPE = re.compile(r"""['"]shape['"]\s*:\s*\(([\d\s,L]{0,1000})\)""")


class NumberType(NamedTuple):
    kind: str
    """numpy's letter: "b", "i", "u" or "f"."""
    size: int
    big_endian: bool = False


def read_header(file: BinaryIO) -> tuple[NumberType, tuple[int, ...]]:
    """The type and the shape. The file is left at the first value."""
    start = file.read(8)
    if not start:
        raise UnreadableFile(Cause.EMPTY)
    if start.startswith(b"PK"):
        raise UnreadableFile(Cause.OPAQUE, "it is an archive of several arrays")
    if len(start) < 8 or not start.startswith(b"\x93NUMPY"):
        raise UnreadableFile(Cause.STRUCTURE, "it is not in the .npy format")
    length = int.from_bytes(file.read(2 if start[6] == 1 else 4), "little")
    if length > MAX_HEADER_BYTES:
        raise UnreadableFile(Cause.OVER_LIMIT, "its header is too long")
    header = file.read(length).decode("latin-1")
    if not header or len(header) < length:
        raise UnreadableFile(Cause.CUT, "it ends inside its header")
    number_type, shape = _TYPE.search(header), _SHAPE.search(header)
    if number_type is None or shape is None:
        raise UnreadableFile(Cause.OPAQUE, "it does not hold plain numbers")
    order, kind, size = number_type.groups()
    sides = tuple(map(int, re.findall(r"\d+", shape[1])))
    values_start = file.tell()
    if file.seek(0, 2) - values_start < math.prod(sides) * int(size):
        raise UnreadableFile(Cause.CUT, "it holds fewer values than its header says")
    file.seek(values_start)
    return NumberType(kind, int(size), order == ">"), sides
