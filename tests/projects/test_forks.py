"""An edit to a vendored toolbox costs only the checks that rest on the edited method."""

import pytest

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
