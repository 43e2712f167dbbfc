from pathlib import Path

import pytest

import mmlint
from mmlint.findings import COMMAND_LINE, SetValue

BASE = """
default_scope = 'mmpretrain'
model = dict(
    type='ImageClassifier',
    backbone=dict(type='ResNet', depth=18, num_stages=4, out_indices=(3,)),
    neck=dict(type='GlobalAveragePooling'),
    head=dict(type='LinearClsHead', num_classes=4, in_channels=512),
)
train_dataloader = dict(batch_size=2, dataset=dict(type='CustomDataset', data_prefix='images'))
train_cfg = dict(by_epoch=True, max_epochs=1)
optim_wrapper = dict(optimizer=dict(type='SGD', lr=0.1))
"""
OWN_NECK = """
from mmpretrain.registry import MODELS

@MODELS.register_module()
class Pool:
    def __init__(self, mode='mean'):
        if mode not in ('mean', 'maximum'):
            raise NotImplementedError(mode)
"""


@pytest.fixture
def lint(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("base.py").write_text(BASE)
    Path("own.py").write_text(OWN_NECK)

    def findings(text="", **options):
        Path("child.py").write_text(f"_base_ = 'base.py'\n{text}\n")
        result = mmlint.check("child.py", data=False, framework="mmpretrain-1", **options)
        assert not result.failures
        return [finding for finding in result.findings if finding.rule == "invalid-argument-value"]

    return findings


def test_the_values_and_the_condition_are_named(lint):
    [finding] = lint("model = dict(backbone=dict(depth=20))")
    assert finding.message == "`ResNet` rejects `depth=20`"
    assert finding.help == "it requires `depth in (18, 34, 50, 101, 152)`"
    assert finding.outcome.startswith("KeyError")
    assert (Path(finding.at.span.path).name, finding.at.span.line) == ("child.py", 2)


@pytest.mark.parametrize(
    ("text", "argument"),
    [
        ("model = dict(backbone=dict(out_indices=()))", "out_indices"),
        ("model = dict(backbone=dict(out_indices=(4,)))", "out_indices"),
        ("model = dict(backbone=dict(num_stages=3, strides=(1, 2, 2), dilations=(1, 1, 1)))", "num_stages"),
        ("model = dict(backbone=dict(_delete_=True, type='SwinTransformer', arch='tinny'))", "arch"),
        ("model = dict(train_cfg=dict(augments=dict(type='Mixup', alpha=1)))", "alpha"),
        ("optim_wrapper = dict(optimizer=dict(lr=-0.1))", "lr"),
        ("data_preprocessor = dict(mean=[1, 2, 3])", "mean"),
    ],
)
def test_the_argument_that_was_set_last_is_blamed(lint, text, argument):
    assert [finding.at.key[-1] for finding in lint(text)] == [argument]


def test_an_option_is_blamed_before_the_child(lint):
    [finding] = lint("model = dict(backbone=dict(num_stages=4))", cfg_options=["model.backbone.out_indices=(4,)"])
    assert finding.at.span.path == COMMAND_LINE
    assert [place.key[-1] for place in finding.related] == ["num_stages"]


def test_a_class_of_the_user_is_checked_and_a_typo_is_mended(lint):
    [finding] = lint("custom_imports = dict(imports=['own'])\nmodel = dict(neck=dict(type='Pool', mode='maximun'))")
    assert "did you mean `maximum`?" in finding.help
    assert finding.fix == (SetValue(("model", "neck", "mode"), "maximum"),)
    assert [Path(place.span.path).name for place in finding.related] == ["own.py"]


@pytest.mark.parametrize(
    "text",
    [
        "",
        "model = dict(backbone=dict(depth=34))",
        "import somewhere\nmodel = dict(backbone=dict(depth=somewhere.depth()))",
        "model = dict(backbone=dict(depth=20, deepth=18))",
        "model = dict(type='Unheard', backbone=dict(depth=20))",
    ],
    ids=["sound", "another depth", "unknown value", "unknown argument", "unknown builder"],
)
def test_silence(lint, text):
    assert lint(text) == []
