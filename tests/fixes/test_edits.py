"""The exact text that each kind of change gives."""

import pytest

from mmlint.findings import RemoveKey, RenameKey, SetValue
from mmlint.fixes import Declined

MMCV, MMENGINE = "_base_ = 'mmcv.py'\n", "_base_ = 'mmengine.py'\n"
PURE = "from mmengine.config import read_base\nwith read_base():\n    from .mmengine import *\n"
HEAD = ("model", "head")
COUNT = SetValue((*HEAD, "num_classes"), 4)
CLASSES = ("data", "train", "classes")
LOSS = (*HEAD, "loss")

CASES = {
    "in place": (
        "model = dict(head=dict(num_classes=3))  # ours\n",
        [COUNT],
        "model = dict(head=dict(num_classes=4))  # ours\n",
    ),
    "after wide characters": (
        "model = dict(head=dict(name='猫😀', num_classes=3))\n",
        [COUNT],
        "model = dict(head=dict(name='猫😀', num_classes=4))\n",
    ),
    "new statement": ("work_dir = 'x'", [COUNT], "work_dir = 'x'\nmodel = dict(head=dict(num_classes=4))\n"),
    "into an empty dict": ("model = dict()\n", [COUNT], "model = dict(head=dict(num_classes=4))\n"),
    "into braces": ('model = {"neck": "N"}\n', [COUNT], 'model = {"neck": "N", "head": {"num_classes": 4}}\n'),
    "below a comment": (
        "model = dict(\n    neck=None  # none\n)\n",
        [COUNT],
        "model = dict(\n    neck=None,  # none\n    head=dict(num_classes=4)\n)\n",
    ),
    "with a trailing comma": (
        "model = dict(\n\tneck=(None),\n)\n",
        [COUNT],
        "model = dict(\n\tneck=(None),\n\thead=dict(num_classes=4),\n)\n",
    ),
    "variable whose only use changes": (
        "n = 3\nmodel = dict(head=dict(num_classes=n))\n",
        [COUNT],
        "n = 4\nmodel = dict(head=dict(num_classes=n))\n",
    ),
    "variable with another use": (
        "n = 3\nmodel = dict(head=dict(num_classes=n, width=n))\n",
        [COUNT],
        "n = 3\nmodel = dict(head=dict(num_classes=4, width=n))\n",
    ),
    "variable whose uses all change": (
        "n = 3\nmodel = dict(head=dict(num_classes=n, width=n))\n",
        [COUNT, SetValue((*HEAD, "width"), 4)],
        "n = 4\nmodel = dict(head=dict(num_classes=n, width=n))\n",
    ),
    "shared dict": (
        "part = dict(num_classes=3)\nmodel = dict(head=part, neck=part)\n",
        [COUNT],
        "part = dict(num_classes=3)\nmodel = dict(head=dict(part, num_classes=4), neck=part)\n",
    ),
    "needless term": (
        "c = 'abcd'\nmodel = dict(head=dict(num_classes=len(c) + 1))\n",
        [COUNT],
        "c = 'abcd'\nmodel = dict(head=dict(num_classes=len(c)))\n",
    ),
    "end of a path": (
        "root = 'd/'\nload_from = root + \"a.pth\"\n",
        [SetValue(("load_from",), "d/b.pth")],
        "root = 'd/'\nload_from = root + \"b.pth\"\n",
    ),
    "passing a variable on": (
        "n = 4\n",
        [SetValue(COUNT.key, 4, "n")],
        "n = 4\nmodel = dict(head=dict(num_classes=n))\n",
    ),
    "comma of a lone class": (
        "c = ( 'cat' )\ndata = dict(train=dict(classes=c), test=dict(classes=c))\n",
        [SetValue(CLASSES, ("cat",))],
        "c = ( 'cat', )\ndata = dict(train=dict(classes=c), test=dict(classes=c))\n",
    ),
    "comma between classes": (
        "data = dict(train=dict(classes=['a',  # it's a\n  \"b\"  # it's b\n  'c''d']))\n",
        [SetValue(CLASSES, list("abcd"))],
        "data = dict(train=dict(classes=['a',  # it's a\n  \"b\",  # it's b\n  'c', 'd']))\n",
    ),
    "dict over None": (
        "",
        [SetValue(("model", "train_cfg", "x"), 1)],
        "model = dict(train_cfg=dict(_delete_=True, x=1))\n",
    ),
    "merge conflict": (
        "model = dict(train_cfg=dict(x=1))\n",
        [SetValue(("model", "train_cfg", "_delete_"), True)],
        "model = dict(train_cfg=dict(_delete_=True, x=1))\n",
    ),
    "delete and repeat": (
        "model = dict(\n    head=dict(\n        type='X',  # new\n        loss=dict(type='L')))\n",
        [SetValue(HEAD, dict(type="X", loss=dict(type="L", loss_weight=1.0)))],
        "model = dict(\n    head=dict(\n        _delete_=True,\n        type='X',  # new\n"
        "        loss=dict(type='L', loss_weight=1.0)))\n",
    ),
    "replace an inherited dict": (
        "",
        [SetValue(LOSS, dict(type="L"))],
        "model = dict(head=dict(loss=dict(_delete_=True, type='L')))\n",
    ),
    "rename": (
        "model = dict(head={'num_clases': 4})\n",
        [RenameKey((*HEAD, "num_clases"), "num_classes")],
        "model = dict(head={'num_classes': 4})\n",
    ),
    "rename a dict that then merges": (
        "model = dict(head=dict(los=dict(type='L')))\n",
        [RenameKey((*HEAD, "los"), "loss")],
        "model = dict(head=dict(loss=dict(type='L')))\n",
    ),
    "remove a line": (
        "model = dict(neck=dict(\n    _delete_=True,\n    type='N'))\n",
        [RemoveKey(("model", "neck", "_delete_"))],
        "model = dict(neck=dict(\n    type='N'))\n",
    ),
    "remove the last entry": (
        "model = dict(neck=dict(type='N', _delete_=True))\n",
        [RemoveKey(("model", "neck", "_delete_"))],
        "model = dict(neck=dict(type='N'))\n",
    ),
    "beside a template": (
        "model = dict(neck={{_base_.norm_cfg}}, head=dict(num_classes=3))\n",
        [COUNT],
        "model = dict(neck={{_base_.norm_cfg}}, head=dict(num_classes=4))\n",
    ),
    "comment inside the old value": (
        "model = dict(head=dict(topk=(1,  # best\n  5)))\n",
        [SetValue((*HEAD, "topk"), (1,))],
        "model = dict(head=dict(topk=(1,  # best\n  5)))\nmodel['head']['topk'] = (1,)\n",
    ),
}


@pytest.mark.parametrize("case", CASES)
def test_python(fixed, case):
    before, changes, after = CASES[case]
    assert fixed(MMCV + before, *changes) == MMCV + after


def test_mmengine_reaches_into_an_inherited_list(fixed):
    change = SetValue(("train_dataloader", "dataset", "pipeline", 1, "scale"), 32)
    assert fixed(MMENGINE, change) == MMENGINE + "_base_.train_dataloader.dataset.pipeline[1].scale = 32\n"


def test_mmcv_writes_an_inherited_list_out(fixed):
    assert fixed(MMCV, SetValue(("data", "train", "pipeline", 1, "scale"), 32)) == MMCV + (
        "data = dict(\n    train=dict(\n"
        "        pipeline=[\n            dict(type='LoadImageFromFile'),\n"
        "            dict(type='Resize', scale=32),\n        ]))\n"
    )


@pytest.mark.parametrize(
    ("start", "added"),
    [
        (MMCV, "model = dict(head=dict(loss=dict(_delete_=True, type='CrossEntropyLoss', weight=1.0)))"),
        (MMENGINE, "_base_.model.head.loss.weight = _base_.model.head.loss.pop('loss_weight')"),
        (PURE, "model.head.loss.weight = model.head.loss.pop('loss_weight')"),
    ],
)
def test_renaming_an_inherited_key(fixed, start, added):
    text = fixed(start, RenameKey((*LOSS, "loss_weight"), "weight"))
    assert "".join(text.split()) == "".join((start + added).split())


def test_environment_template_stays(fixed):
    text = MMENGINE + "model = dict(head=dict(width={{'$MMLINT_TEST_WIDTH:8'}}, num_classes=3))\n"
    assert fixed(text, COUNT) == text.replace("=3", "=4")


def test_pure_python(fixed):
    assert fixed(PURE, COUNT) == PURE + "model.head.num_classes = 4\n"
    text = PURE + "model.update(head=dict(num_classes=3))\n"
    assert fixed(text, COUNT) == text.replace("=3", "=4")


@pytest.mark.parametrize("end", ["\r\n", "\r"])
def test_line_ends(fixed, end):
    before, changes, after = CASES["below a comment"]
    assert fixed((MMCV + before).replace("\n", end), *changes) == (MMCV + after).replace("\n", end)


@pytest.mark.parametrize(
    ("before", "change", "after"),
    [
        ("  head:\n    num_classes: 3  # ours\n", COUNT, "  head:\n    num_classes: 4  # ours\n"),
        ("  neck: null  # none\nx: 1\n", COUNT, "  neck: null  # none\n  head:\n    num_classes: 4\nx: 1\n"),
        ("  head: {width: 1}\n", SetValue((*HEAD, "topk"), (1,)), "  head: {width: 1, topk: [1]}\n"),
        ("  head:\n    type: X\n", SetValue((*HEAD, "type"), "no"), "  head:\n    type: 'no'\n"),
        (
            "  head:\n    topk:\n    - 1\n    - 5\nx: 1\n",
            SetValue((*HEAD, "topk"), (1,)),
            "  head:\n    topk: [1]\nx: 1\n",
        ),
        ("  head:\n    widht: 1\n", RenameKey((*HEAD, "widht"), "width"), "  head:\n    width: 1\n"),
        ("  head:\n    a: 1\n    b: 2\n", RemoveKey((*HEAD, "a")), "  head:\n    b: 2\n"),
        ("  head:\n    type: X\n", SetValue(HEAD, dict(type="X")), "  head:\n    _delete_: true\n    type: X\n"),
    ],
)
def test_yaml(fixed, before, change, after):
    start = "_base_: mmcv.py\nmodel:\n"
    assert fixed(start + before, change, name="config.yaml") == start + after


def test_json(fixed):
    text = '{\n  "_base_": "mmcv.py",\n  "model": {\n    "head": {"num_classes": 3}\n  }\n}\n'
    changed = fixed(text, COUNT, SetValue(("model", "backbone", "frozen"), True), name="config.json")
    assert changed == text.replace("3}", '4},\n    "backbone": {"frozen": true}')


def test_declines_a_value_from_the_command_line(fixed):
    with pytest.raises(Declined, match="--cfg-options"):
        fixed(MMCV, COUNT, options=("model.head.num_classes=3",))


def test_does_not_save_an_override_with_the_list_around_it(fixed):
    change = SetValue(("data", "train", "pipeline", 1, "scale"), 32)
    with pytest.raises(Declined, match="nothing else"):
        fixed(MMCV, change, options=("data.train.pipeline.0.type=Other",))


def test_declines_to_choose_between_two_values(fixed):
    with pytest.raises(Declined, match="set as well"):
        fixed(MMCV + "model = dict(head={'a': 1, 'b': 2})\n", RenameKey((*HEAD, "a"), "b"))


def test_declines_a_change_that_an_alias_would_spread(fixed):
    text = "model:\n  head: &part\n    num_classes: 3\n  neck: *part\n"
    with pytest.raises(Declined, match="nothing else"):
        fixed(text, COUNT, name="config.yaml")
