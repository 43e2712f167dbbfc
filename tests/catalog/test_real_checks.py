"""Holds the rejections that are read from source to the real constructors."""

import json
import random
import subprocess
from pathlib import Path

import pytest

from mmlint.cache import Cache
from mmlint.catalog import UNKNOWN, Catalogs, Environment

HEAD = dict(in_channels=8, channels=4, num_classes=3)
SEGMENTATION = [
    ("mmseg", "model", "ResNetV1c", dict(depth=18, stem_channels=4, base_channels=4)),
    ("mmseg", "model", "FCNHead", HEAD),
    ("mmseg", "model", "PSPHead", HEAD),
    ("mmseg", "model", "FPNHead", dict(HEAD, in_channels=[8, 8], in_index=[0, 1], feature_strides=[4, 8])),
    ("mmseg", "transform", "RandomCrop", dict(crop_size=(8, 8))),
    ("mmseg", "transform", "RandomRotate", dict(prob=0.5, degree=10)),
    ("mmseg", "optimizer", "SGD", dict(lr=0.1)),
    ("mmseg", "optimizer", "AdamW", dict(lr=0.1)),
]
DETECTION = [
    ("mmdet", "model", "FPN", dict(in_channels=[4, 8], out_channels=4, num_outs=3)),
    ("mmdet", "model", "FocalLoss", {}),
    ("mmdet", "prior_generator", "AnchorGenerator", dict(strides=[4, 8], ratios=[1.0], scales=[8])),
]
CLASSES = {
    1: [
        *SEGMENTATION,
        *DETECTION,
        ("mmseg", "model", "UNet", dict(base_channels=2)),
        ("mmcls", "model", "LinearClsHead", dict(num_classes=3, in_channels=4)),
        ("mmcls", "model", "MobileNetV2", dict(widen_factor=0.1)),
        ("mmcls", "transform", "Resize", dict(size=8)),
        ("mmcls", "transform", "RandomErasing", {}),
        ("mmdet", "transform", "Resize", dict(img_scale=(8, 8))),
    ],
    2: [
        *SEGMENTATION,
        *DETECTION,
        ("mmpretrain", "model", "ClsDataPreprocessor", {}),
        ("mmpretrain", "model", "MobileNetV3", {}),
        ("mmpretrain", "model", "LabelSmoothLoss", dict(label_smooth_val=0.1)),
        ("mmpretrain", "transform", "RandomFlip", dict(prob=0.5)),
        ("mmpretrain", "hook", "CheckpointHook", {}),
        ("mmdet", "metric", "CocoMetric", {}),
    ],
}
VALUES = [None, True, False, -1, 0, 1, 3, 20, 0.5, -0.5, 2.0, "", "other", (), [], (1,), [4, 8], (8, 8, 8), [0.5], {}]


def perturbed(rng, parameters, arguments):
    names = sorted(set(parameters) - {"params"})
    return {**arguments, **{name: rng.choice(VALUES) for name in rng.sample(names, rng.choice((1, 1, 2)))}}


def rejection(info, arguments):
    given = {**arguments, "params": UNKNOWN} if info.package == "torch" else arguments
    return info.preconditions.rejection(tuple(given), given.get, complete=True)


@pytest.mark.parametrize("generation", CLASSES)
def test_every_rejection_really_raises(mmlab, tmp_path, generation):
    rng, python = random.Random(generation), str(mmlab.python(generation))
    catalogs = Catalogs(Environment(str(tmp_path), python), Cache())
    cases, expected = [], []
    for toolbox, registry, name, arguments in CLASSES[generation]:
        info = catalogs.open(toolbox, generation).find(registry, name)
        trials = [perturbed(rng, info.signature.parameters, arguments) for _ in range(120)]
        rejected = [(trial, found) for trial in trials if (found := rejection(info, trial))]
        assert rejected, name
        assert rejection(info, arguments) is None, name
        # The sound arguments show that the others raise because of the change.
        cases += [(info.module, info.name, given) for given in (arguments, *(trial for trial, _ in rejected))]
        expected += [None, *(found.exception.partition(":")[0] for _, found in rejected)]
    command = [python, str(Path(__file__).with_name("construct.py"))]
    printed = subprocess.run(command, input=repr(cases), env=mmlab.env(), stdout=subprocess.PIPE, text=True, check=True)
    outcomes = json.loads(printed.stdout.splitlines()[-1])
    assert [case for case, ours, real in zip(cases, expected, outcomes) if (ours is None) != (real is None)] == []
    # A statement that is not followed may raise something else first.
    assert sum(ours == real for ours, real in zip(expected, outcomes)) > 0.9 * len(cases)
