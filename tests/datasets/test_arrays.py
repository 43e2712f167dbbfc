"""Pickles, checkpoints, class weights and point labels."""

from __future__ import annotations

import io
import os
import pickle
import zipfile

import numpy as np
import pytest
from hypothesis import given, seed, settings
from hypothesis import strategies as st

from mmlint.datasets.arrays.pickles import read_pickle
from mmlint.datasets.checkpoints.reader import read_checkpoint
from mmlint.datasets.facts import Cause
from mmlint.datasets.points.facts import Scene
from mmlint.datasets.scanning.files import UnreadableFile, attempt

# As torch.save pickles {"state_dict": OrderedDict({"fc.weight": Parameter(3x4), "steps": 7})}, without the memo.
SAVED = (
    b"\x80\x02}Vstate_dict\nccollections\nOrderedDict\n)R(Vfc.weight\n"
    b"ctorch._utils\n_rebuild_parameter\nctorch._utils\n_rebuild_tensor_v2\n"
    b"((Vstorage\nctorch\nFloatStorage\nV0\nVcpu\nK\x0ctQK\x00K\x03K\x04\x86K\x04K\x01\x86\x89NtR\x88N\x87R"
    b"Vsteps\nK\x07u}bs."
)
LEGACY_HEAD = b"".join(pickle.dumps(part, 2) for part in (0x1950A86A20F9469CFC6C, 1001, {}))

VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False) | st.text(),
    lambda inner: st.lists(inner) | st.lists(inner).map(tuple) | st.dictionaries(st.text() | st.integers(0, 9), inner),
    max_leaves=20,
)


def zipped(content, name="archive/data.pkl"):
    output = io.BytesIO()
    with zipfile.ZipFile(output, "w") as archive:
        archive.writestr(name, content)
    return output.getvalue()


def npy(values, dtype=None):
    output = io.BytesIO()
    np.save(output, np.array(values, dtype))
    return output.getvalue()


@seed(7)
@settings(deadline=None, database=None, max_examples=50)
@given(VALUES, st.integers(0, 5))
def test_plain_values_are_read_in_every_protocol(value, protocol):
    assert read_pickle(io.BytesIO(pickle.dumps([value, value], protocol))) == [value, value]


@seed(8)
@settings(deadline=None, database=None, max_examples=500)
@given(st.dictionaries(st.integers(0, len(SAVED) - 1), st.integers(0, 255), max_size=3))
def test_a_damaged_pickle_is_read_or_has_a_cause(changes):
    file = io.BytesIO(bytes(changes.get(offset, byte) for offset, byte in enumerate(SAVED)))
    try:
        read_pickle(file)
    except UnreadableFile as error:
        assert error.cause in (Cause.CORRUPT, Cause.CUT, Cause.OVER_LIMIT)
    else:
        assert file.getvalue()[file.tell() - 1 :].startswith(pickle.STOP)


@pytest.mark.parametrize("content", [zipped(SAVED), LEGACY_HEAD + SAVED + b"storages"], ids=["zip", "legacy"])
def test_names_and_shapes(scanner, write, content):
    found = scanner.checkpoint(write("a.pth", content))
    assert (found.keys, found.weights) == (("state_dict",), {"fc.weight": (3, 4), "steps": None})


def test_an_ordered_dict_from_python_2(scanner, write):
    saved = b"\x80\x02ccollections\nOrderedDict\n]](U\x04biasK\x01ea\x85R."
    assert scanner.checkpoint(write("a.pth", LEGACY_HEAD + saved)).weights == {"bias": None}


@seed(9)
@settings(deadline=None, database=None, max_examples=300)
@given(st.dictionaries(st.integers(-120, 50), st.integers(0, 255), max_size=3))
def test_a_damaged_archive_gives_a_fact(tmp_path_factory, changes):
    content = bytearray(zipped(SAVED))
    for offset, byte in changes.items():
        content[offset] = byte
    path = tmp_path_factory.getbasetemp() / "damaged.pth"
    path.write_bytes(content)
    assert attempt(read_checkpoint, str(path)).path == str(path)


def test_pickled_code_is_not_run(scanner, write, tmp_path):
    class MakesFolder:
        def __reduce__(self):
            return os.mkdir, (str(tmp_path / "made"),)

    content = pickle.dumps(MakesFolder())
    assert scanner.checkpoint(write("a.pth", zipped(content))).cause is Cause.OPAQUE
    assert scanner.class_weight_length(write("a.pkl", content)).cause is Cause.OPAQUE
    assert scanner.scenes(write("b.pkl", content)).cause is Cause.OPAQUE
    tagged = f"!!python/object/apply:os.mkdir [{tmp_path / 'made'}]"
    assert scanner.class_weight_length(write("a.yaml", tagged)).cause is Cause.OPAQUE
    assert not (tmp_path / "made").exists()


def test_a_pickle_cannot_claim_memory_or_time(scanner, write):
    huge_memo = b"\x80\x02}r\xff\xff\xff\x7f."
    doubling_key = b"\x80\x02})" + b"2\x86" * 200 + b"Ns."
    for number, content in enumerate((huge_memo, doubling_key)):
        assert scanner.checkpoint(write(f"{number}.pth", zipped(content))).weights == {}
    huge_bytes = b"\x80\x04\x8e" + (1 << 40).to_bytes(8, "little")
    assert scanner.checkpoint(write("a.pth", zipped(huge_bytes))).cause is Cause.OVER_LIMIT


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", Cause.EMPTY),
        (zipped(SAVED)[:-30], Cause.CUT),
        (LEGACY_HEAD + SAVED[:-4], Cause.CUT),
        (zipped(b"", "model/readme"), Cause.STRUCTURE),
        (zipped(pickle.dumps([1])), Cause.STRUCTURE),
        (pickle.dumps({}), Cause.STRUCTURE),
        (b"<html>", Cause.STRUCTURE),
    ],
    ids=range(7),
)
def test_what_is_no_checkpoint(scanner, write, content, cause):
    assert scanner.checkpoint(write("a.pth", content)).cause is cause


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.npy", npy([1.0, 2, 3])),
        ("a.json", "[1, 2, 3]"),
        ("a.yml", "- 1\n- 2\n- 3"),
        ("list.pkl", pickle.dumps([1, 2, 3])),
        ("array.pkl", pickle.dumps(np.ones(3), 2)),
        ("buffer.pkl", pickle.dumps(np.ones(3), 5)),
    ],
    ids=range(6),
)
def test_class_weight_files(scanner, write, name, content):
    assert scanner.class_weight_length(write(name, content)) == 3


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.txt", "1 2", Cause.STRUCTURE),
        ("a.json", "{}", Cause.STRUCTURE),
        ("a.yaml", "[1,\n", Cause.SYNTAX),
        ("a.npy", npy([1.0, 2])[:-1], Cause.CUT),
        ("a.npy", npy([None]), Cause.OPAQUE),
    ],
    ids=range(5),
)
def test_unusable_class_weight_files(scanner, write, name, content, cause):
    assert scanner.class_weight_length(write(name, content)).cause is cause


@pytest.mark.parametrize("dtype", ["int64", "uint8", "int8", ">i4", "uint16", "float32", "float16", "bool"])
@pytest.mark.parametrize("labels", [[0, 12, 12, 255], [-1, 3, 300]])
def test_point_labels_are_those_of_numpy(scanner, write, dtype, labels):
    stored = np.repeat(np.array(labels).astype(dtype), 50_000)
    (found,) = scanner.point_labels("", [write("a.npy", npy(stored))]).files
    assert found.points == stored.size
    assert list(found.values.items()) == list(zip(*(part.tolist() for part in np.unique(stored, return_counts=True))))


def test_raw_point_labels_follow_the_given_type(scanner, write):
    path = write("room.bin", np.array([1, 1, 13], "<i4").tobytes())
    assert scanner.point_labels("", [path], "np.int32").files[0].values == {1: 2, 13: 1}
    assert list(scanner.point_labels("", [path]).faults) == [Cause.STRUCTURE]
    assert list(scanner.point_labels("", [path], "complex").faults) == [Cause.OPAQUE]


def test_scenes(scanner, write):
    entry = dict(lidar_points=dict(lidar_path="p.bin"), pts_semantic_mask_path="l.bin", axis=np.eye(4))
    path = write("info.pkl", pickle.dumps(dict(metainfo={}, data_list=[entry, {}]), 2))
    assert scanner.scenes(path) == (Scene("p.bin", "l.bin"), Scene(None, None))
    assert scanner.scenes(write("old.pkl", pickle.dumps([entry]))).cause is Cause.STRUCTURE
