"""mmyolo's verdicts, each held to a real run. Those that only repeat a kind are trained with MMLINT_EXHAUSTIVE=1."""

import os

import pytest

from tests.command import FIXTURES, child_of, lint
from tests.toolboxes.yolo_families import FAMILIES

HEAD = "model.bbox_head.head_module.num_classes"
ASSIGNER = "model.train_cfg.assigner.num_classes"
INITIAL = "model.train_cfg.initial_assigner.num_classes"
SET = "train_dataloader.dataset"
COLLATE = "train_dataloader.collate_fn"
PREPROCESSOR = "model.data_preprocessor.type"
HEAD_ERROR, LOSS_ERROR, SETTING_ERROR = (
    ("error", rule) for rule in ("head-num-classes", "loss-num-classes", "invalid-setting")
)
LOSS_WARNING = ("warning", "loss-num-classes")

TRAINED = [
    ("v5", f"{HEAD}=1", ("warning", "head-num-classes")),
    ("v7", f"{HEAD}=1", HEAD_ERROR),
    ("v6", f"{ASSIGNER}=80", LOSS_ERROR),
    ("v6", f"{ASSIGNER}=80 model.train_cfg.initial_epoch=2", LOSS_WARNING),
    ("rtmdet", f"{ASSIGNER}=80", None),
    ("v8", f"{SET}.metainfo.CLASSES=a,b", SETTING_ERROR),
    ("v8", f"{COLLATE}.type=pseudo_collate", SETTING_ERROR),
    ("v8", f"{SET}.type=mmdet.CocoDataset", SETTING_ERROR),
]
OTHERS = [
    *((family, "", None) for family in FAMILIES),
    *((family, f"{HEAD}={count}", HEAD_ERROR) for family in FAMILIES for count in (2, 5)),
    *((family, f"{HEAD}=1", HEAD_ERROR) for family in ("v8", "x", "rtmdet")),
    *((family, f"{key}=4", LOSS_ERROR) for family in ("v6", "ppyoloe") for key in (ASSIGNER, INITIAL)),
    ("v6", f"{INITIAL}=80 model.train_cfg.initial_epoch=0", LOSS_WARNING),
    ("v8", f"{ASSIGNER}=2", LOSS_ERROR),
    ("rtmdet", f"{ASSIGNER}=2", LOSS_WARNING),
    ("v8", f"{COLLATE}=None", ("error", "missing-setting")),
    ("v8", f"{COLLATE}.use_ms_training=True", SETTING_ERROR),
    ("v8", f"{PREPROCESSOR}=mmdet.DetDataPreprocessor", SETTING_ERROR),
    ("v8", f"{PREPROCESSOR}=mmdet.DetDataPreprocessor {COLLATE}.type=pseudo_collate", None),
    ("v8", f"{PREPROCESSOR}=PPYOLOEDetDataPreprocessor", ("error", "missing-setting")),
    ("v8", f"{SET}.pipeline.2.pre_transform=None", ("error", "missing-setting")),
    ("v8", "val_dataloader.dataset.pipeline.4.meta_keys=img_id,ori_shape,img_shape", ("error", "wrong-sample-key")),
]
OWN_LOSS = """
from mmyolo.models import YOLOv8Head
from mmyolo.registry import MODELS

@MODELS.register_module()
class MyHead(YOLOv8Head):
    def loss_by_feat(self, *outputs):
        return dict(loss=outputs[0][0].sum())
"""


def words(overrides):
    return ["--cfg-options", *overrides.split()] if overrides else []


@pytest.mark.parametrize(("family", "overrides", "verdict"), TRAINED + OTHERS)
def test_the_verdict(family, overrides, verdict, tmp_path):
    ran = lint(child_of("mmyolo", tmp_path, FAMILIES[family]), *words(overrides))
    assert ran.verdicts == ([verdict] if verdict else [])


@pytest.mark.xdist_group("mmyolo")
@pytest.mark.parametrize(("family", "overrides", "verdict"), TRAINED + OTHERS * ("MMLINT_EXHAUSTIVE" in os.environ))
def test_the_run_fails_exactly_where_the_verdict_is_an_error(family, overrides, verdict, trainer, tmp_path):
    run = trainer.train("mmyolo", FIXTURES, child_of("mmyolo", tmp_path, FAMILIES[family]), words(overrides))
    assert run.finished == (verdict is None or verdict[0] != "error"), run.ending


def test_a_late_assigner_says_when_it_strikes(tmp_path):
    [finding] = lint(child_of("mmyolo", tmp_path, FAMILIES["v6"]), *words(f"{ASSIGNER}=80")).report["findings"]
    assert (finding["key"], "in epoch 2" in finding["outcome"]) == (ASSIGNER, True)


def test_a_head_with_its_own_loss_may_count_as_it_likes(tmp_path, monkeypatch):
    (tmp_path / "my_head.py").write_text(OWN_LOSS)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    config = child_of("mmyolo", tmp_path, "custom_imports = dict(imports=['my_head'])")
    ran = lint(config, *words(f"model.bbox_head.type=MyHead {HEAD}=2 {ASSIGNER}=80"))
    assert ran.verdicts == [("warning", "head-num-classes")]
