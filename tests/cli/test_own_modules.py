"""The short way to mmlint's bytecode must never run stale code."""

import os
import py_compile

import pytest

from mmlint.cli.own_modules import OwnModule

BY_TIME = py_compile.PycInvalidationMode.TIMESTAMP


@pytest.fixture
def source(tmp_path):
    path = tmp_path / "part.py"
    path.write_text("ANSWER = 1\n")
    py_compile.compile(str(path), invalidation_mode=BY_TIME)
    return path


def find(source, name="mmlint.part"):
    return OwnModule.find_spec(name, [str(source.parent)])


def test_current_bytecode_is_run(source):
    names = {}
    exec(find(source).loader.get_code("mmlint.part"), names)
    assert names["ANSWER"] == 1


def test_a_reload_reads_the_source_again(source):
    loader, names = find(source).loader, {}
    loader.get_code("mmlint.part")
    source.write_text("ANSWER = 22\n")
    exec(loader.get_code("mmlint.part"), names)
    assert names["ANSWER"] == 22


@pytest.mark.parametrize(
    "outdate",
    [
        lambda source: source.write_text("ANSWER = 22\n"),
        lambda source: os.utime(source, (0, 0)),
        lambda source: source.unlink(),
        lambda source: next(source.parent.glob("__pycache__/*")).unlink(),
    ],
    ids=["edited", "touched", "deleted", "not compiled"],
)
def test_anything_else_is_left_to_python(source, outdate):
    outdate(source)
    assert find(source) is None


def test_other_packages_are_left_to_python(source):
    assert find(source, "mmlint_plugin.part") is None


def test_a_package_knows_where_its_modules_are(source):
    folder = source.with_name("whole")
    folder.mkdir()
    py_compile.compile(str(source.rename(folder / "__init__.py")), invalidation_mode=BY_TIME)
    assert find(source, "mmlint.whole").submodule_search_locations == [str(folder)]
