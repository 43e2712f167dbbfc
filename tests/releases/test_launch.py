"""The launch is what the stock scripts make of the flags, whatever a dump says."""

import pytest

from tests.command import child_of, lint

SYNC_BN = "model = dict(backbone=dict(norm_cfg=dict(type='SyncBN')))\n"


def pooling(norm, loader):
    head = dict(
        _delete_=True, type="PSPHead", in_channels=64, in_index=3, channels=8, num_classes=3, norm_cfg=dict(type=norm)
    )
    return f"model = dict(decode_head={head})\ntrain_dataloader = dict({loader})\n"


def verdicts(tmp_path, base, text, *words):
    return lint(child_of(base, tmp_path, text), *words).verdicts


@pytest.mark.parametrize(
    ("base", "text", "words", "severity"),
    [
        ("mmdet2", "launcher = 'pytorch'", (), "error"),
        ("mmdet2", "", ("--launcher", "pytorch", "--gpus", "1"), "note"),
        ("mmseg1", "", ("--cfg-options", "launcher=pytorch"), None),
    ],
)
def test_sync_bn_follows_the_real_number_of_processes(tmp_path, base, text, words, severity):
    assert verdicts(tmp_path, base, SYNC_BN + text, *words) == [(severity, "sync-bn-single-gpu")] * bool(severity)


def test_gpus_without_a_launcher_are_one_process(tmp_path):
    words = ("--gpus", "8", "--launcher", "none")
    assert verdicts(tmp_path, "mmcls0", SYNC_BN, *words) == [
        ("error", "sync-bn-single-gpu"),
        ("note", "gpus-without-launcher"),
    ]
    assert verdicts(tmp_path, "mmcls0", "", *words, "--framework", "mmcls==0.20") == [
        ("error", "gpus-without-launcher")
    ]


@pytest.mark.parametrize(
    ("norm", "text", "gpus", "fails"),
    [("SyncBN", "", 1, True), ("SyncBN", "", 2, False), ("BN", "", 2, True), ("BN", "sync_bn = 'torch'", 2, False)],
)
def test_a_batch_of_one_needs_other_processes_to_share_with(tmp_path, norm, text, gpus, fails):
    found = verdicts(tmp_path, "mmseg1", pooling(norm, "batch_size=1") + text, "--launcher", "pytorch", "--gpus", gpus)
    assert (("error", "batch-of-one") in found) == fails


def test_sync_bn_is_read_only_under_a_launcher(tmp_path):
    assert verdicts(tmp_path, "mmseg1", "sync_bn = True") == []
    assert verdicts(tmp_path, "mmseg1", "sync_bn = True", "--gpus", "2") == [("error", "invalid-setting")]


@pytest.mark.parametrize(
    ("gpus", "round_up", "fails"), [(1, True, False), (2, True, True), (3, True, False), (5, False, True)]
)
def test_the_last_batch_is_that_of_each_process(tmp_path, gpus, round_up, fails):
    """Eight samples in batches of three."""
    sampler = f"dict(type='DefaultSampler', round_up={round_up})"
    text = pooling("BN", f"batch_size=3, sampler={sampler}") + "train_cfg = dict(max_iters=20)"
    assert (("error", "batch-of-one") in verdicts(tmp_path, "mmseg1", text, "--gpus", gpus)) == fails


@pytest.mark.parametrize(
    ("norm", "loader"), [("BN", "batch_size=3, sampler=dict(type='DefaultSampler')"), ("SyncBN", "batch_size=1")]
)
def test_an_unknown_number_of_processes_is_said(tmp_path, norm, loader):
    report = lint(child_of("mmseg1", tmp_path, pooling(norm, loader)), "--launcher", "slurm").report
    assert any("--gpus" in entry["why"] for entry in report["skipped"])
