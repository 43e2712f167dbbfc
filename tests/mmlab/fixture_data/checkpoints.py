"""Checkpoints of a few weights, in torch's zip format. They are assembled by hand so that no torch is needed."""

from __future__ import annotations

import pickle
import struct
import zipfile
from pathlib import Path

from tests.mmlab.fixture_data.shared import created, write_lines


def _text(text: str) -> bytes:
    return pickle.BINUNICODE + struct.pack("<I", len(text)) + text.encode()


def _number(number: int) -> bytes:
    return pickle.BININT + struct.pack("<i", number)


def _tuple(*items: bytes) -> bytes:
    return pickle.MARK + b"".join(items) + pickle.TUPLE


def _global(module: str, name: str) -> bytes:
    return pickle.GLOBAL + f"{module}\n{name}\n".encode()


def _vector(key: int, length: int) -> bytes:
    storage = _tuple(_text("storage"), _global("torch", "FloatStorage"), _text(str(key)), _text("cpu"), _number(length))
    offset, size, stride = _number(0), _tuple(_number(length)), _tuple(_number(1))
    hooks = _global("collections", "OrderedDict") + _tuple() + pickle.REDUCE
    arguments = _tuple(storage + pickle.BINPERSID, offset, size, stride, pickle.NEWFALSE, hooks)
    return _global("torch._utils", "_rebuild_tensor_v2") + arguments + pickle.REDUCE


def _dict(entries: dict[str, bytes]) -> bytes:
    return pickle.EMPTY_DICT + b"".join(_text(key) + value + pickle.SETITEM for key, value in entries.items())


def _plain(value: object) -> bytes:
    if isinstance(value, dict):
        return _dict({key: _plain(entry) for key, entry in value.items()})
    if isinstance(value, tuple):
        return _tuple(*map(_plain, value))
    return _text(value) if isinstance(value, str) else _number(value)


def write_checkpoint(path: Path, lengths: dict[str, int], under: str = "state_dict", **entries: object) -> None:
    weights = _dict({name: _vector(key, length) for key, (name, length) in enumerate(lengths.items())})
    members = {
        "data.pkl": pickle.PROTO
        + b"\x02"
        + _dict({under: weights, **{k: _plain(v) for k, v in entries.items()}})
        + pickle.STOP,
        **{f"data/{key}": struct.pack("<f", 1) * length for key, length in enumerate(lengths.values())},
        "version": b"3\n",
    }
    with zipfile.ZipFile(created(path), "w") as archive:
        for name, content in members.items():
            archive.writestr(zipfile.ZipInfo(f"archive/{name}"), content)


def write_all(fixtures: Path) -> None:
    classifier = {"backbone.bn1.weight": 8, "backbone.bn1.bias": 8, "head.fc.bias": 10}
    write_checkpoint(fixtures / "checkpoint_prefix_mismatch/classifier.pth", classifier)
    write_checkpoint(fixtures / "checkpoint_prefix_mismatch/backbone.pth", {"bn1.weight": 8, "bn1.bias": 8})
    write_checkpoint(fixtures / "missing_checkpoint/ten_classes.pth", classifier)
    write_lines(fixtures / "missing_checkpoint/failed_download.pth", ["<html><body>404 Not Found</body></html>"])
    pets, hub = ("bird", "cat", "dog", "fish"), dict(log_scalars={}, runtime_info={}, resumed_keys={})
    trained = {**classifier, "head.fc.bias": 4}
    meta = dict(epoch=1, iter=4, dataset_meta=dict(classes=pets), CLASSES=pets)
    write_checkpoint(fixtures / "data/weights/epoch_1.pth", trained, meta=meta, message_hub=hub)
    write_checkpoint(fixtures / "data/weights/published.pth", trained, meta=dict(CLASSES=pets))
    write_checkpoint(fixtures / "weights_not_loaded/nested.pth", trained, under="model")
