"""Per-point label files, and the mmdet3d info files that name them."""

from __future__ import annotations

import math
import re
import struct
from collections import Counter
from typing import Any, BinaryIO

from mmlint.cache import Cache
from mmlint.datasets.arrays.npy import NumberType, read_header
from mmlint.datasets.facts import Cause, Names
from mmlint.datasets.points.facts import PointLabelFiles, PointLabels, Scene
from mmlint.datasets.scanning.file_cache import read_files
from mmlint.datasets.scanning.files import FaultLog, UnreadableFile, open_file, require_file
from mmlint.datasets.scanning.workers import Workers

MAX_DISTINCT_LABELS = 1 << 16
MAX_POINTS = 1 << 30

_BLOCK_POINTS = 1 << 17
_STRUCT_CODES = {"b1": "B", "u1": "B", "u2": "H", "u4": "I", "u8": "Q", "i1": "b", "i2": "h", "i4": "i", "i8": "q"}
_STRUCT_CODES.update(f2="e", f4="f", f8="d")


def scan_point_labels(folder: str, names: Names, dtype: str, cache: Cache, workers: Workers) -> PointLabelFiles:
    raw_type = _parse_dtype(dtype)

    def read(path: str) -> dict[float, int]:
        with open_file(path) as file:
            return _count_npy(file) if path.endswith(".npy") else _count_raw(file, raw_type)

    kind = f"points-1-{raw_type.kind}{raw_type.size}" if raw_type else "points-1"
    readings = read_files("label files", kind, read, folder, names, cache, workers)
    files = tuple(PointLabels(path, sum(values.values()), values) for path, values in readings.records)
    return PointLabelFiles(files, FaultLog(readings.absent + readings.problems).faults(), readings.unreached)


def _parse_dtype(dtype: str) -> NumberType | None:
    """mmdet3d's configs write "np.int64"; a plain "int" or "float" is 64 bits wide."""
    match = re.fullmatch(r"(?:np\.|numpy\.)?(int|uint|float)(8|16|32|64|)", dtype)
    return NumberType(match[1][0], int(match[2] or 64) // 8) if match else None


def _count_npy(file: BinaryIO) -> dict[float, int]:
    number_type, shape = read_header(file)
    return _count(file, number_type, math.prod(shape))


def _count_raw(file: BinaryIO, number_type: NumberType | None) -> dict[float, int]:
    if number_type is None:
        raise UnreadableFile(Cause.OPAQUE, "its number type is not known")
    length = file.seek(0, 2)
    file.seek(0)
    if not length:
        raise UnreadableFile(Cause.EMPTY)
    if length % number_type.size:
        raise UnreadableFile(Cause.STRUCTURE, f"its {length:,} bytes are not a multiple of {number_type.size}")
    return _count(file, number_type, length // number_type.size)


def _count(file: BinaryIO, number_type: NumberType, points: int) -> dict[float, int]:
    code = _STRUCT_CODES.get(f"{number_type.kind}{number_type.size}")
    if code is None:
        raise UnreadableFile(Cause.OPAQUE, "its number type is not known")
    if points > MAX_POINTS:
        raise UnreadableFile(Cause.OVER_LIMIT, f"more than {MAX_POINTS:,} points")
    counts: Counter[float] = Counter()
    for start in range(0, points, _BLOCK_POINTS):
        wanted = min(_BLOCK_POINTS, points - start)
        block = file.read(wanted * number_type.size)
        if len(block) < wanted * number_type.size:
            raise UnreadableFile(Cause.CUT, "it shrank while it was read")
        small = _count_small_integers(block, number_type)
        counts.update(small or _count_any(block, f"{'>' if number_type.big_endian else '<'}{wanted}{code}"))
        if len(counts) > MAX_DISTINCT_LABELS:
            raise UnreadableFile(Cause.OVER_LIMIT, f"more than {MAX_DISTINCT_LABELS:,} different values")
    return dict(sorted(counts.items(), key=lambda item: (math.isnan(item[0]), item[0])))


def _count_small_integers(block: bytes, number_type: NumberType) -> dict[float, int] | None:
    """Where every value lies in 0..255, Pillow counts the low bytes, ten times faster than a Counter."""
    from PIL import Image

    kind, size, big_endian = number_type
    if kind == "f" or (kind, size) == ("i", 1):
        return None
    low_byte = slice(size - 1 if big_endian else 0, None, size)
    low = block[low_byte]
    rebuilt = bytearray(len(block))
    rebuilt[low_byte] = low
    if rebuilt != block:
        return None
    histogram = Image.frombytes("L", (len(low), 1), low).histogram()
    return {value: points for value, points in enumerate(histogram) if points}


def _count_any(block: bytes, layout: str) -> Counter[float]:
    counts: Counter[float] = Counter()
    for value, points in Counter(struct.unpack(layout, block)).items():
        counts[math.nan if math.isnan(value) else int(value) if value % 1 == 0 else value] += points
    return counts


def read_scenes(path: str) -> tuple[Scene, ...]:
    from mmlint.datasets.arrays.pickles import Call, as_dict, read_pickle

    def text_at(value: Any, *keys: str) -> str | None:
        for key in keys:
            value = (as_dict(value) or {}).get(key)
        return value if isinstance(value, str) else None

    if not path.endswith((".pkl", ".pickle")):
        require_file(path)
        raise UnreadableFile(Cause.OPAQUE, "only .pkl info files are read")
    with open_file(path) as file:
        saved = read_pickle(file)
    if isinstance(saved, list):
        raise UnreadableFile(Cause.STRUCTURE, "it is a list, as before mmdet3d 1.1, not a dict with `data_list`")
    info = as_dict(saved)
    if isinstance(saved if info is None else info.get("data_list"), Call):
        raise UnreadableFile(Cause.OPAQUE, "it holds an object that only its own code can read")
    if info is None or "metainfo" not in info or type(info.get("data_list")) not in (list, tuple):
        raise UnreadableFile(Cause.STRUCTURE, "it is not a dict with `metainfo` and `data_list`")
    return tuple(
        Scene(text_at(entry, "lidar_points", "lidar_path"), text_at(entry, "pts_semantic_mask_path"))
        for entry in info["data_list"]
    )
