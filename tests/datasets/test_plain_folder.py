"""The compiled helper must list a folder as Python does, or leave it to Python."""

import gc
import os
import signal
import tempfile
from pathlib import Path

import pytest
from hypothesis import given, seed
from hypothesis import strategies as st

from mmlint.datasets.facts import Cause
from mmlint.datasets.scanning import folders
from tests.datasets.sanitizers import OFTEN, needs_gcc, run_sanitized

pytestmark = pytest.mark.skipif(not folders.COMPILED, reason="the helper is not compiled")

LIST_ALL = """
import sys, _plain_folder
for path in sys.argv[1:]:
    print(repr(_plain_folder.packed_names(path)))
"""
MAKERS = {
    "file": Path.touch,
    "folder": Path.mkdir,
    "FIFO": getattr(os, "mkfifo", None),
    "link to a file": lambda path: path.symlink_to(__file__),
    "link to nothing": lambda path: path.symlink_to("missing"),
    "loop": lambda path: path.symlink_to(path.name),
}
names = st.text("ab._ 0\n\x7f", min_size=1, max_size=4).filter(lambda name: name not in (".", ".."))
contents = st.dictionaries(names, st.just("file")) | st.dictionaries(
    names | st.sampled_from(["猫.jpg", "x" * 255]), st.just("file") | st.sampled_from(list(MAKERS)), max_size=4
)


def make(folder, content):
    Path(folder).mkdir(exist_ok=True)
    for name, kind in content.items():
        MAKERS[kind](Path(folder, name))
    return str(folder)


def by_python(folder):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(folders, "COMPILED", False)
        return folders.list_folder(folder)


@pytest.fixture(scope="module")
def large(tmp_path_factory):
    """Its names fill several of the helper's batches."""
    return make(tmp_path_factory.mktemp("large"), {f"{number}{'x' * (number % 250)}": "file" for number in range(700)})


@seed(1)
@OFTEN
@given(content=contents)
def test_it_takes_just_the_plain_folders_and_lists_them_as_python_does(content):
    with tempfile.TemporaryDirectory() as folder:
        make(folder, content)
        is_plain = set(content.values()) == {"file"} and "".join(content).isascii()
        assert (folders._plain_folder.packed_names(folder) is not None) == is_plain
        assert folders.list_folder(folder) == by_python(folder)


def test_a_large_folder_is_whole_and_sorted(large):
    assert folders._plain_folder.packed_names(large) == (700, "\0".join(sorted(os.listdir(large))))


@pytest.mark.parametrize(
    ("path", "cause"), [("missing", Cause.MISSING), ("a\0b", Cause.MISSING), (__file__, Cause.NOT_FOLDER)]
)
def test_what_is_no_folder_is_a_problem(path, cause):
    assert folders.list_folder(path).cause is by_python(path).cause is cause


def test_a_signal_ends_the_listing_and_closes_the_folder(large):
    def interrupt(*_):
        raise KeyboardInterrupt

    paths = iter([large] * 50_000)
    descriptors, usual = os.listdir("/dev/fd"), signal.signal(signal.SIGALRM, interrupt)
    gc.disable()  # Hypothesis watches collections, and an exception in its callback would be lost.
    try:
        with pytest.raises(KeyboardInterrupt):
            signal.setitimer(signal.ITIMER_REAL, 0.005)
            all(map(folders._plain_folder.packed_names, paths))  # neither of these looks at signals itself
    finally:
        gc.enable()
        signal.signal(signal.SIGALRM, usual)
    assert next(paths, None)
    assert len(os.listdir("/dev/fd")) == len(descriptors)


@needs_gcc
def test_the_helper_is_clean_under_the_sanitizers(large, tmp_path):
    odd = [{}, {"a": "file"}, {"a": "file", "猫": "file"}, {"a": "file", "b": "folder"}]
    paths = [large, *(make(tmp_path / str(number), content) for number, content in enumerate(odd)), __file__]
    lines = run_sanitized(Path(folders.__file__).with_name("_plain_folder.c"), LIST_ALL, paths, tmp_path)
    assert lines == [repr(folders._plain_folder.packed_names(path)) for path in paths]
