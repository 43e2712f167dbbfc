"""The script that trains a config is found and read, and never run."""

import pytest

PLUGIN = """
from mmseg.models import FCNHead
from mmseg.models.builder import HEADS

@HEADS.register_module()
class RoadHead(FCNHead):
    pass
"""
USES_PLUGIN = "model = dict(decode_head=dict(type='RoadHead'))"
SYNC_BN = "model = dict(backbone=dict(norm_cfg=dict(type='SyncBN')))"


def script(imports="", before_training=""):
    return f"""
import os, sys
from pathlib import Path
from mmcv import Config
from mmseg.apis import train_segmentor
from mmseg.models import build_segmentor
{imports}
raise SystemExit('it was run')

def main():
    cfg = Config.fromfile(sys.argv[1])
    model = build_segmentor(cfg.model)
    {before_training}
    train_segmentor(model, [], cfg, validate=True)
"""


@pytest.mark.parametrize(
    ("path", "plugin", "imports"),
    [
        ("train.py", "heads.py", "import heads"),
        ("tools/train.py", "tools/heads.py", "import heads"),
        ("tools/train.py", "heads/__init__.py", "from heads import *"),
        ("tools/train.py", "lib/heads.py", "sys.path.append('lib')\nimport heads"),
        ("tools/train.py", "lib/heads.py", "sys.path.insert(0, str(Path(__file__).parents[1] / 'lib'))\nimport heads"),
        ("train.py", "lib/heads.py", "sys.path += [os.path.join(os.path.dirname(__file__), 'lib')]\nimport heads"),
    ],
)
def test_what_the_script_imports_is_registered_and_checked(repository, path, plugin, imports):
    repository.write(path, script(imports))
    repository.write(plugin, PLUGIN)
    report = repository.lint("mmseg0", "model = dict(decode_head=dict(type='RoadHead', num_classes=2))")
    assert report.verdicts == [("error", "head-num-classes")]
    assert report.checked["script"] == path


def test_a_class_that_nothing_imports_gets_the_line_to_add(repository):
    repository.write("train.py", script())
    repository.write("plugin/heads.py", PLUGIN)
    [finding] = repository.lint("mmseg0", USES_PLUGIN).findings
    assert (finding["severity"], finding["rule"]) == ("error", "class-not-imported")
    assert "custom_imports = dict(imports=['plugin.heads'])" in finding["help"]


def test_a_class_that_another_script_imports_is_settled_by_naming_the_script(repository):
    repository.write("train.py", script())
    repository.write("train_roads.py", script("import heads"))
    repository.write("heads.py", PLUGIN)
    [finding] = repository.lint("mmseg0", USES_PLUGIN).findings
    assert (finding["severity"], "--script train_roads.py" in finding["help"]) == ("warning", True)
    assert repository.lint("mmseg0", USES_PLUGIN, "--script", "train_roads.py").verdicts == []
    repository.write("mmlint.toml", "script = 'train_roads.py'")
    assert repository.lint("mmseg0", USES_PLUGIN).verdicts == []


def test_an_import_by_a_computed_name_may_register_anything(repository):
    repository.write("train.py", script("import importlib\nimportlib.import_module(os.environ['PLUGIN'])"))
    report = repository.lint("mmseg0", USES_PLUGIN)
    assert "error" not in dict(report.verdicts)
    assert "the type `RoadHead`" in report.skipped


@pytest.mark.parametrize(("line", "severity"), [("", "error"), ("model = revert_sync_batchnorm(model)", "note")])
def test_sync_bn_is_judged_by_what_the_script_does(repository, line, severity):
    repository.write("train.py", script(before_training=line))
    assert repository.lint("mmseg0", SYNC_BN).verdicts == [(severity, "sync-bn-single-gpu")]


def test_a_count_that_the_script_sets_replaces_the_configs(repository):
    repository.write("train.py", script(before_training="cfg.model.decode_head.num_classes = 3"))
    assert repository.lint("mmseg0", "model = dict(decode_head=dict(num_classes=2))").verdicts == []
    repository.write("train.py", script(before_training="cfg.model.decode_head.num_classes = 2"))
    [finding] = repository.lint("mmseg0", "").findings
    assert (finding["rule"], finding["path"]) == ("head-num-classes", "train.py")


def test_a_count_that_the_script_computes_is_not_checked(repository):
    repository.write("train.py", script(before_training="cfg.model.decode_head.num_classes = count()"))
    report = repository.lint("mmseg0", "model = dict(decode_head=dict(num_classes=2))")
    assert (report.verdicts, report.checked["class_count"]) == ([], False)
    assert "`train.py` may set it" in report.skipped
    assert "class count not checked" in repository.run("configs/config.py").out.splitlines()[-1]


def test_a_script_that_is_not_there_is_a_wrong_call(repository):
    repository.write("config.py", "model = dict()")
    ran = repository.run("config.py", "--script", "gone.py")
    assert (ran.status, "`gone.py`" in ran.err) == (2, True)
