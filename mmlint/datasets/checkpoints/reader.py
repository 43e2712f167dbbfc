"""Weight names and shapes in a file of `torch.save`."""

from __future__ import annotations

import io
import re
import struct
import zipfile
import zlib
from typing import Any, BinaryIO, Mapping, cast

from mmlint.datasets.arrays.pickles import Call, as_dict, read_pickle
from mmlint.datasets.checkpoints.facts import SavedOptimizer, SavedWeights
from mmlint.datasets.facts import Cause
from mmlint.datasets.scanning.files import UnreadableFile, open_file

MAX_ZIP_DIRECTORY_BYTES = 32 << 20
MAX_DIMENSIONS = 64

_ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, struct.error, EOFError, OverflowError, RuntimeError, ValueError)
_LEGACY_MAGIC = 0x1950A86A20F9469CFC6C
_COUNTS = ("epoch", "iter")
_USUAL_HOLDERS = ("model", "module", "net", "model_state_dict", "model_state", "state_dict_ema", "teacher", "params")
_TENSOR_MAKERS = ("_rebuild_tensor", "_rebuild_tensor_v2", "_rebuild_tensor_v3", "_rebuild_qtensor")
_PARAMETER_MAKERS = ("_rebuild_parameter", "_rebuild_parameter_with_state")


def read_checkpoint(path: str) -> SavedWeights:
    with open_file(path) as file:
        names: set[str] = set()
        return _describe(path, _read_saved_object(file, names))._replace(globals=frozenset(names))


def _read_saved_object(file: BinaryIO, names: set[str]) -> Any:
    head = file.read(512)
    file.seek(0)
    if not head:
        raise UnreadableFile(Cause.EMPTY)
    if head.startswith(b"PK\x03\x04"):
        return _read_zip(file, names)
    if head[257:262] == b"ustar":
        raise UnreadableFile(Cause.OPAQUE, "it is a tar archive, the format of the earliest PyTorch")
    if head[8:10] == b'{"':
        raise UnreadableFile(Cause.OPAQUE, "it is a safetensors file")
    if head.startswith(b"version https://git-lfs"):
        raise UnreadableFile(Cause.STRUCTURE, "it is a Git LFS pointer")
    if not head.startswith((b"\x80", b"L%d" % _LEGACY_MAGIC)) or read_pickle(file) != _LEGACY_MAGIC:
        raise UnreadableFile(Cause.STRUCTURE, "it was not written by `torch.save`")
    _protocol, _system, saved = (read_pickle(file, names) for _ in range(3))
    return saved


class _SmallReads:
    """zipfile reads the archive's directory in one piece, of whatever length the archive claims."""

    def __init__(self, file: BinaryIO) -> None:
        self._file = file
        self.seek, self.tell, self.seekable = file.seek, file.tell, file.seekable

    def read(self, count: int = -1) -> bytes:
        if count > MAX_ZIP_DIRECTORY_BYTES:
            raise UnreadableFile(Cause.OVER_LIMIT, f"it has a record of more than {MAX_ZIP_DIRECTORY_BYTES:,} bytes")
        return self._file.read(count)


def _read_zip(file: BinaryIO, names: set[str]) -> Any:
    try:
        archive = zipfile.ZipFile(_SmallReads(file))
    except _ZIP_ERRORS as error:
        if "not a zip file" in str(error):
            raise UnreadableFile(Cause.CUT, "the zip archive lacks its directory") from None
        raise UnreadableFile(Cause.OPAQUE, str(error)) from None
    members = {member.filename.partition("/")[2]: member for member in archive.infolist()}
    if "data.pkl" not in members:
        raise UnreadableFile(Cause.STRUCTURE, "it is a zip archive that was not written by `torch.save`")
    if "constants.pkl" in members:
        raise UnreadableFile(Cause.OPAQUE, "it is a TorchScript archive")
    member = members["data.pkl"]
    # The other methods have no bound on what one read may expand to, and torch has no decoder for them.
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise UnreadableFile(Cause.OPAQUE, "it is compressed in an unusual way")
    try:
        with archive.open(member) as content:
            return read_pickle(io.BufferedReader(cast("io.RawIOBase", content)), names)
    except _ZIP_ERRORS as error:
        # torch can be told to write no checksums, so zipfile's objections prove nothing.
        raise UnreadableFile(Cause.OPAQUE, str(error)) from None


def _describe(path: str, saved: Any) -> SavedWeights:
    top = as_dict(saved)
    if top is None:
        raise _not_a_dict(saved, "it")
    weights = as_dict(top["state_dict"]) if "state_dict" in top else top
    if weights is None:
        raise _not_a_dict(top["state_dict"], "its `state_dict`")
    shapes = {name: _shape(value) for name, value in weights.items() if isinstance(name, str)}
    meta = _entries(top.get("meta"))
    epoch, iteration = (
        count if type(count) is int and abs(count) < 1 << 60 else None for count in map(meta.get, _COUNTS)
    )
    names = meta.get("CLASSES") or _entries(meta.get("dataset_meta")).get("classes")
    named = isinstance(names, (list, tuple)) and all(isinstance(name, str) for name in names)
    holders = (key for key in _USUAL_HOLDERS if any(map(_shape, _entries(top.get(key)).values())))
    return SavedWeights(
        path,
        (*_entries(top), *(f"meta.{key}" for key in meta)),
        shapes,
        layers=_layers(shapes),
        nested=None if "state_dict" in top else next(holders, None),
        epoch=epoch,
        iteration=iteration,
        classes=tuple(names or ()) if named else (),
        nameless=meta.get("CLASSES", ()) is None,
        optimizer=_optimizer(_entries(top.get("optimizer"))),
    )


def _entries(value: Any) -> dict[str, Any]:
    return {key: entry for key, entry in (as_dict(value) or {}).items() if isinstance(key, str)}


def _layers(shapes: Mapping[str, tuple[int, ...] | None]) -> dict[str, tuple[int, ...]]:
    parts = [(*re.sub(r"^module\.", "", name).rpartition("."), shape) for name, shape in shapes.items()]
    return {layer: shape for kind in ("bias", "weight") for layer, _, last, shape in parts if last == kind and shape}


def _optimizer(saved: dict[str, Any]) -> SavedOptimizer | None:
    groups, state = saved.get("param_groups"), as_dict(saved.get("state")) or {}
    if not isinstance(groups, list) or not groups:
        return None
    # The entries of a forged file could all be one large dict.
    distinct = {id(entry): entry for entry in state.values()}.values()
    shapes = (_shape(value) for entry in distinct for value in _entries(entry).values())
    return SavedOptimizer(len(groups), frozenset(_entries(groups[0])), frozenset(filter(None, shapes)))


def _not_a_dict(value: Any, subject: str) -> UnreadableFile:
    if isinstance(value, Call):
        return UnreadableFile(Cause.OPAQUE, f"{subject} holds an object made by {value.function or 'unknown code'}")
    return UnreadableFile(Cause.STRUCTURE, f"{subject} does not hold a dict of weights")


def _shape(value: Any) -> tuple[int, ...] | None:
    if _is_made_by(value, _PARAMETER_MAKERS) and value.arguments:
        value = value.arguments[0]
    if not _is_made_by(value, _TENSOR_MAKERS) or len(value.arguments) < 3:
        return None
    shape = value.arguments[2]
    if type(shape) is tuple and len(shape) <= MAX_DIMENSIONS and all(type(side) is int for side in shape):
        return shape
    return None


def _is_made_by(value: Any, makers: tuple[str, ...]) -> bool:
    if not isinstance(value, Call):
        return False
    module, _, name = value.function.rpartition(".")
    return module == "torch._utils" and name in makers
