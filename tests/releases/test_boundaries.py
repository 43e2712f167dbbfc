"""The search for boundaries, on two small releases."""

import sys

import pytest

from tests.releases.boundaries import accounted_for, diff, differences

pytestmark = pytest.mark.skipif(sys.version_info < (3, 9), reason="the command needs ast.unparse")

HEAD = """
class Base:
    def _transform_inputs(self, inputs):
        {}
class BaseDecodeHead(Base):
    def cls_seg(self, features):
        {}
"""


def changes(folder, *sources):
    folders = {}
    for number, source in enumerate(sources):
        folders[f"0.{number}"] = package = folder / str(number) / "mmseg"
        package.mkdir(parents=True)
        (package / "heads.py").write_text(source)
    return list(differences("mmseg", folders))


def test_a_change_to_an_inherited_method_that_a_record_rests_on_is_listed(tmp_path):
    [change] = changes(tmp_path, HEAD.format("return inputs", "pass"), HEAD.format("return inputs[0]", "pass"))
    assert change[:3] == ("mmseg", "0.1", "Base._transform_inputs")
    assert "+    return inputs[0]" in diff(change)


def test_other_methods_and_prints_are_not(tmp_path):
    assert (
        changes(tmp_path, HEAD.format("return inputs", "pass"), HEAD.format("print(1); return inputs", "return 1"))
        == []
    )


def test_a_quirk_accounts_for_its_own_boundary_only():
    known = {
        release[:2] for package, release, name in accounted_for() if (package, name) == ("mmseg", "DiceLoss.forward")
    }
    assert (1, 1) in known
    assert (0, 30) not in known
