"""Toolboxes that are not trained in the tests: their verdicts follow from their source."""

import array
import pickle

import pytest

from tests.command import mmlint

S3DIS = """
default_scope = 'mmdet3d'
names = ('ceiling', 'floor', 'wall', 'beam', 'column', 'window', 'door', 'table', 'chair', 'sofa', 'bookcase',
         'board', 'clutter')
model = dict(
    type='EncoderDecoder3D',
    backbone=dict(type='PointNet2SASSG', in_channels=9),
    decode_head=dict(type='PointNet2Head', channels=128, num_classes=13, ignore_index=13))
train_dataloader = dict(
    dataset=dict(
        type='S3DISSegDataset',
        data_root='s3dis',
        ann_files=['area.pkl'],
        metainfo=dict(classes=names),
        data_prefix=dict(pts='points', pts_semantic_mask='semantic_mask'),
        pipeline=[dict(type='LoadAnnotations3D', with_seg_3d=True), dict(type='PointSegClassMapping')]))
"""


def lint_room(folder, labels, *overrides):
    (folder / "s3dis/semantic_mask").mkdir(parents=True)
    (folder / "s3dis/semantic_mask/room.bin").write_bytes(array.array("q", labels).tobytes())
    scene = dict(lidar_points=dict(lidar_path="room.bin"), pts_semantic_mask_path="room.bin")
    (folder / "s3dis/area.pkl").write_bytes(pickle.dumps(dict(metainfo={}, data_list=[scene])))
    (folder / "config.py").write_text(S3DIS)
    options = ["--cfg-options", *overrides] if overrides else []
    return mmlint("config.py", "--format", "json", *options, cwd=folder)


@pytest.mark.parametrize(
    ("labels", "overrides", "rules"),
    [
        ([*range(15), -1], [], []),
        ([0, 12, 255], [], ["label-out-of-range"]),
        ([0, 12, 13], ["model.decode_head.ignore_index=255"], ["label-out-of-range"]),
        ([0, 12], ["model.decode_head.ignore_index=255"], []),
        ([0, 12], ["model.decode_head.num_classes=8"], ["head-num-classes"]),
        (
            [0, 1, 2],
            ["model.decode_head.num_classes=2", "train_dataloader.dataset.metainfo.classes=ceiling,floor"],
            ["head-num-classes"],
        ),
    ],
)
def test_s3dis_labels(labels, overrides, rules, tmp_path):
    ran = lint_room(tmp_path, labels, *overrides)
    assert ran.verdicts == [("error", rule) for rule in rules]
    assert "1 point label file" in ran.report["checked"][0]["what"]


def test_s3dis_without_its_data_warns_of_the_default_ignore_index(tmp_path):
    (tmp_path / "config.py").write_text(S3DIS.replace(", ignore_index=13", ""))
    ran = mmlint("config.py", "--format", "json", "--no-data", cwd=tmp_path)
    assert ran.verdicts == [("warning", "label-out-of-range")]


@pytest.mark.parametrize(
    ("config", "head", "framework"),
    [
        (
            "mmyolo-0.6.0/mmyolo/.mim/configs/yolov8/yolov8_s_syncbn_fast_8xb16-500e_coco.py",
            "model.bbox_head.head_module.num_classes",
            "mmyolo",
        ),
        (
            "mmrotate-0.3.4/mmrotate/.mim/configs/oriented_rcnn/oriented_rcnn_r50_fpn_1x_dota_le90.py",
            "model.roi_head.bbox_head.num_classes",
            "mmrotate-0",
        ),
    ],
)
def test_detectors_built_on_mmdet_get_the_class_checks(mmlab, config, head, framework, tmp_path):
    words = mmlab.zoo / config, "--format", "json", "--no-data", "--gpus", "8"
    clean = mmlint(*words, cwd=tmp_path)
    assert (clean.verdicts, clean.report["checked"][0]["framework"]) == ([], framework)
    [finding] = mmlint(*words, "--cfg-options", f"{head}=3", cwd=tmp_path).report["findings"]
    assert (finding["severity"], finding["rule"], finding["key"]) == ("error", "head-num-classes", head)


def test_an_unknown_toolbox_gets_the_general_checks_and_a_word_on_the_rest(tmp_path):
    (tmp_path / "config.py").write_text(
        "default_scope = 'mmpose'\nmodel = dict(type='TopdownPoseEstimator')\nrunner = dict(max_epochs=3)\n"
    )
    ran = mmlint("config.py", "--format", "json", cwd=tmp_path)
    assert ran.verdicts == [("warning", "key-of-other-generation")]
    assert "class counts and data" in [entry["what"] for entry in ran.report["skipped"]]
