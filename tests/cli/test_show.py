import re
from pathlib import Path

import pytest

import mmlint as api
from tests.command import FIXTURES
from tests.report.reading import mmlint
from tests.report.test_hostile_text import TEXTS, assert_inert

BASE = """\
count = 19
model = dict(
    head=dict(type='FCNHead', num_classes=count),
    loss=dict(type='CrossEntropyLoss', use_sigmoid=False),
    stages=[dict(depth=2), dict(depth=3)],
    custom_keys={'backbone.stem': dict(lr_mult=0.1), 7: 'seven'},
)
"""
CHILD = """\
_base_ = ['base.py']
classes = 4
model = dict(
    head=dict(num_classes=classes, outputs=classes + 1),
    loss=dict(_delete_=True, type='DiceLoss'),
)
"""


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("FORCE_COLOR", raising=False)
    Path("base.py").write_text(BASE)
    Path("config.py").write_text(CHILD)


def show(*words):
    run = mmlint("show", "config.py", *words)
    assert run.status == 0, run
    return run.out


def test_a_value_has_its_line_its_variable_and_what_it_overrode():
    assert show("model.head.num_classes") == (
        "model.head.num_classes = 4  # config.py:4; via `classes` (config.py:2); "
        "overrides 19 (base.py:3, via `count`)\n"
    )
    assert "made from `classes` (config.py:2)" in show("model.head.outputs")


def test_a_merged_dict_is_told_from_a_replaced_one():
    assert "merged with base.py:3" in show("model.head")
    assert re.search(r"type='FCNHead', +# base.py:3\n", show("model.head"))
    assert "overrides dict(type='CrossEntropyLoss', use_sigmoid=False) (base.py:4)" in show("model.loss")


def test_overrides_of_the_command_line_come_last():
    out = show("model.head.num_classes", "--cfg-options", "model.head.num_classes=7", "other=1")
    assert re.search(r"= 7  # --cfg-options; overrides 4 \(config.py:4.*; overrides 19 \(base.py:3", out)


@pytest.mark.parametrize("path", ["config.py", *sorted((FIXTURES / "_base_").glob("*.py"))], ids=lambda p: Path(p).stem)
def test_the_whole_output_is_the_merged_config(path):
    Path("shown.py").write_text(mmlint("show", path).out)
    assert api.load("shown.py").to_dict() == api.load(path).to_dict()


@pytest.mark.parametrize(
    ("key", "value"),
    [
        ("model.stages[1].depth", "3"),
        ("model.stages.1.depth", "3"),
        ("model.stages[-2]['depth']", "2"),
        ("model.custom_keys.backbone.stem.lr_mult", "0.1"),
        ("model.custom_keys['backbone.stem'].lr_mult", "0.1"),
        ("model.custom_keys.7", "'seven'"),
    ],
)
def test_spellings_of_a_key(key, value):
    assert f" = {value}  # base.py" in show(key)


@pytest.mark.parametrize(
    ("key", "advice"),
    [
        ("model.haed.type", "did you mean `model.head.type`?"),
        ("num_classes", "did you mean `model.head.num_classes`?"),
        ("model.stages[2]", "`model.stages` has 2 entries"),
        ("model.stages[-3]", "`model.stages` has 2 entries"),
        ("model.head.zzz", "`model.head` has `type`, `num_classes` and `outputs`"),
        ("classes.zzz", "`classes` is 4"),
        ("model[", "is not a key"),
    ],
)
def test_a_wrong_key_is_a_wrong_call(key, advice):
    run = mmlint("show", "config.py", key)
    assert (run.status, run.out) == (2, "")
    assert advice in run.err


@pytest.mark.parametrize("path", ["confg.py", "."])
def test_a_wrong_path_is_a_wrong_call(path):
    assert mmlint("show", path).status == 2


def test_an_unknown_value_has_its_reason():
    Path("config.py").write_text("_base_ = 'base.py'\nimport numpy\nweights = numpy.ones(3)\n")
    assert re.search(r"<unknown>  # config.py:3; unknown: .*numpy.ones.*--exec", show("weights"))
    assert "<unknown>" in show("weights.shape")


def test_a_load_problem_is_reported_after_what_is_known():
    Path("base.py").rename("bass.py")
    run = mmlint("show", "config.py")
    assert run.status == 1
    assert run.out.index("num_classes=4") < run.out.index("may have more keys") < run.out.index("error[missing-base]")


@pytest.mark.parametrize("key", [(), ("model.head",)])
def test_a_syntax_error_is_reported(key):
    Path("config.py").write_text("model = dict(\n")
    run = mmlint("show", "config.py", *key)
    assert run.status == 1
    assert "error[syntax-error]" in run.out


def test_a_wrong_override_is_shown_in_place():
    run = mmlint("show", "config.py", "classes", "--cfg-options", "model.stages.9.depth=1")
    assert run.status == 1
    assert "1 | model.stages.9.depth=1" in run.out


def test_bases_are_looked_for_in_the_base_path():
    Path("elsewhere").mkdir()
    Path("base.py").rename("elsewhere/base.py")
    run = mmlint("show", "config.py", "count", "--base-path", "elsewhere")
    assert re.match(r"count = 19  # elsewhere.base.py:1", run.out)


def test_exec_resolves_computed_values(mmlab):
    Path("config.py").write_text("_base_ = 'base.py'\nimport statistics\nmiddle = statistics.median([1, 5, 9])\n")
    out = show("middle", "--exec", "--framework", "mmseg-1", "--python", mmlab.python(2))
    assert out == "middle = 5  # config.py:3\n"


@pytest.mark.parametrize("kind", TEXTS)
@pytest.mark.parametrize("encoding", ["utf-8", "ascii"])
def test_text_stays_text(kind, encoding):
    text = ascii(TEXTS[kind])
    Path("config.py").write_text(f"_base_ = 'base.py'\ncount = {text}\nmodel = {{{text}: [{text}] * 9}}\n")
    for key in ((), ("count",), (f"no{TEXTS[kind]}",)):
        run = mmlint("show", "config.py", *key, encoding=encoding)
        assert "EVIL" in run.out + run.err
        assert_inert(run.out + run.err, "concise", coloured=False)
