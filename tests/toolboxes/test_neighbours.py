"""mmrotate, mmdet3d and mmpose get fewer checks than the other toolboxes, and must get no wrong ones."""

import shutil

import pytest

from mmlint import Severity, check
from mmlint.catalog.history.published import load_history
from tests.command import mmlint

SHIPS = "mmrotate-0.3.4/mmrotate/.mim/configs/rotated_retinanet/rotated_retinanet_obb_r50_fpn_6x_hrsc_rr_le90.py"
NEW_SHIPS = """
from mmengine.dataset import BaseDataset
from mmrotate.registry import DATASETS

@DATASETS.register_module()
class HRSCDataset(BaseDataset):
    METAINFO = dict(classes=('ship', 'warcraft', 'yacht'))

    def __init__(self, classwise=False, **kwargs):
        super().__init__(**kwargs)
"""
OLD_STYLE = """
optimizer = dict(type='Adam', lr=0.001)
total_epochs = 2
lr_config = dict(policy='step', step=[1])
"""
# Each was read against the source: these configs cannot be trained as they are published.
TRULY_BROKEN = {
    "mmyolo-0.6.0/mmyolo": (),
    "mmrotate-0.3.4/mmrotate": ("g_reppoints/",),
    "mmdet3d-1.4.0/mmdet3d": ("nuimages/", "waymoD5-", "strong-aug-3x", "imvoxelnet_2xb4_sunrgbd"),
}


def lint(config, folder, *words):
    return mmlint(config, "--format", "json", "--no-data", "--gpus", "8", *words, cwd=folder)


@pytest.mark.parametrize("package", TRULY_BROKEN)
def test_official_configs_in_a_checkout_get_no_false_error_and_no_class_is_called_the_users(mmlab, package):
    result = check(mmlab.zoo / package / ".mim/configs", root=(mmlab.zoo / package).parent, data=False, gpus=8)
    assert len(result.checked) > 80 and not result.failures
    errors = (finding for finding in result.findings if finding.severity is Severity.ERROR)
    blamed = {(error.rule, config) for error in errors for config in (error.config, *error.also_in)}
    assert [entry for entry in blamed if not any(mark in entry[1] for mark in TRULY_BROKEN[package])] == []
    assert [entry.why for entry in result.skipped if "your own" in entry.why and "runner" not in entry.why] == []


@pytest.mark.parametrize(
    ("classwise", "count", "fits"), [(False, 1, True), (True, 31, True), (True, 1, False), (False, 31, False)]
)
def test_hrsc_has_one_class_unless_it_is_classwise(mmlab, classwise, count, fits, tmp_path):
    overrides = f"data.train.classwise={classwise}", f"data.val.classwise={classwise}"
    ran = lint(mmlab.zoo / SHIPS, tmp_path, "--cfg-options", *overrides, f"model.bbox_head.num_classes={count}")
    assert [rule for _, rule in ran.verdicts] == ([] if fits else ["head-num-classes"])
    assert not any(entry["what"].startswith("class counts") for entry in ran.report["skipped"])


def test_hrsc_on_mmengine_is_not_taken_by_its_list_of_names(mmlab, tmp_path):
    (tmp_path / "mmrotate").mkdir()
    shutil.copy(mmlab.zoo / "mmyolo-0.6.0/mmyolo/registry.py", tmp_path / "mmrotate")
    (tmp_path / "mmrotate/__init__.py").write_text("")
    (tmp_path / "mmrotate/datasets.py").write_text(NEW_SHIPS)
    (tmp_path / "config.py").write_text(
        "default_scope = 'mmrotate'\n"
        "model = dict(type='mmdet.RetinaNet', bbox_head=dict(type='mmdet.RetinaHead', num_classes=1))\n"
        "train_dataloader = dict(dataset=dict(type='HRSCDataset'))\n"
    )
    assert lint("config.py", tmp_path, "--select", "classes").verdicts == []
    classwise = "--cfg-options", "train_dataloader.dataset.classwise=True"
    assert [rule for _, rule in lint("config.py", tmp_path, "--select", "classes", *classwise).verdicts] == [
        "head-num-classes"
    ]


@pytest.mark.parametrize(
    ("text", "framework"),
    [
        (
            "model = dict(type='TopDown', backbone=dict(type='ResNet', depth=50))\n"
            "data = dict(workers_per_gpu=0, train=dict(type='TopDownCocoDataset', pipeline=[]))",
            "mmpose-0",
        ),
        (
            "model = dict(type='VoteNet', bbox_head=dict(type='VoteHead', num_classes=10))\n"
            "data = dict(train=dict(type='CBGSDataset', dataset=dict(type='SUNRGBDDataset', pipeline=["
            "dict(type='Resize', img_scale=(9, 9)), dict(type='Collect3D', keys=['points'])])))",
            "mmdet3d-0",
        ),
    ],
)
def test_a_config_on_mmcv_is_not_taken_for_another_toolboxs(text, framework, tmp_path):
    (tmp_path / "config.py").write_text(text + OLD_STYLE)
    ran = lint("config.py", tmp_path, "--ignore", "missing-setting")
    assert (ran.verdicts, ran.report["checked"][0]["framework"]) == ([], framework)


def test_a_toolbox_that_is_not_in_sight_may_have_replaced_a_class(tmp_path):
    """mmpose has a `ConstantLR` that takes a factor above 1, and mmengine's refuses it."""
    schedule = "param_scheduler = [dict(type='ConstantLR', factor=2.5)]\n"
    (tmp_path / "config.py").write_text(f"default_scope = 'mmpose'\nmodel = dict(type='Estimator')\n{schedule}")
    ran = lint("config.py", tmp_path)
    assert ran.verdicts == []
    assert "the arguments of classes" in [entry["what"] for entry in ran.report["skipped"]]
    ran = lint("config.py", tmp_path, "--cfg-options", "default_scope=mmdet")
    assert ("error", "invalid-argument-value") in ran.verdicts


def test_mmposes_classes_are_known_for_published_ones():
    assert load_history("mmpose").versions("BaseCocoStyleDataset.load_data_list")
    assert load_history("mmpose").versions("TopDown.forward_train")
