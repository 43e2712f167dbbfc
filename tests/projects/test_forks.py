"""An edit to a vendored toolbox costs only the checks that rest on the edited method."""

import pytest

from tests.command import FIXTURES
from tests.mutation.seeds import VARIANTS

TOO_FEW = "model = dict(decode_head=dict(num_classes=2), auxiliary_head=dict(num_classes=2))"
HEAD = "mmseg/models/decode_heads/decode_head.py"


@pytest.fixture
def fork(repository, mmlab):
    repository.vendor(mmlab.home / "zoo/mmsegmentation-0.30.0/mmseg")
    return repository


def test_the_report_names_the_source_that_it_read(fork):
    assert fork.lint("mmseg0", "").checked["toolbox"] == {"package": "mmseg", "version": "0.30.0", "path": "mmseg"}


def test_an_edit_elsewhere_changes_nothing(fork):
    fork.edit(HEAD, "output = self.conv_seg(feat)", "output = self.conv_seg(feat.relu())")
    fork.edit(HEAD, "loss = dict()", "print('losses')\n        loss = dict()")
    report = fork.lint("mmseg0", TOO_FEW)
    assert (report.verdicts, report.skipped) == ([("error", "head-num-classes")], "")


def test_an_edit_to_the_loss_names_its_file(fork):
    fork.edit(HEAD, "loss = dict()", "seg_label = seg_label.clamp(max=1)\n        loss = dict()")
    report = fork.lint("mmseg0", TOO_FEW)
    assert report.verdicts == [("warning", "head-num-classes")]
    assert f"`BaseDecodeHead.losses` is edited in {HEAD}" in report.skipped


def test_a_builder_may_take_the_key_that_it_mentions_and_no_other(fork):
    fork.edit(
        "mmseg/datasets/builder.py",
        "    if isinstance(cfg, (list, tuple)):",
        "    cfg.pop('fold', None)\n    if isinstance(cfg, (list, tuple)):",
    )
    report = fork.lint("mmseg0", "data = dict(train=dict(fold=1))")
    assert report.verdicts == []
    assert "`data.train.fold`: `build_dataset` is edited in mmseg/datasets/builder.py" in report.skipped
    assert fork.lint("mmseg0", "data = dict(train=dict(shard=1))").verdicts == [("error", "unknown-argument")]


def test_an_edited_cascade_still_has_settings_for_each_stage(repository, mmlab):
    repository.vendor(mmlab.home / "zoo/mmdet-2.28.2/mmdet")
    repository.edit("mmdet/models/roi_heads/cascade_roi_head.py", "aug_bboxes = []", "aug_bboxes = list()")
    repository.write("configs/base.py", (FIXTURES / "_base_/mmdet2.py").read_text())
    repository.write("configs/cascade.py", (VARIANTS / "mmdet-2/cascade.py").read_text())
    assert repository.check("configs/cascade.py").verdicts == []


def test_heads_took_no_settings_in_the_first_mmdet(repository, mmlab):
    repository.vendor(mmlab.home / "zoo/mmdet-2.28.2/mmdet")
    repository.edit("mmdet/models/dense_heads/anchor_head.py", "train_cfg=None,", "")
    assert ("error", "invalid-setting") in repository.lint("mmdet2", "").verdicts
    assert ("error", "invalid-setting") not in repository.lint("mmdet2", "", "--framework", "mmdet==1.2").verdicts


def test_the_script_of_mmseg_needs_its_checkpoint_settings(fork, mmlab):
    fork.write("tools/train.py", mmlab.train_script("mmseg-0").read_text())
    assert fork.lint("mmseg0", "checkpoint_config = None").verdicts == [("error", "invalid-setting")]
    fork.edit("tools/train.py", "meta.update(cfg.checkpoint_config.meta)", "pass")
    assert fork.lint("mmseg0", "checkpoint_config = None").verdicts == []
