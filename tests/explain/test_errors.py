"""Which error a log ends with, and the order of its causes."""

import pytest

from mmlint.explain import causes
from mmlint.rules import all_rules
from mmlint.rules.symptoms import LOSS_TARGET, Signs, Symptom
from tests.explain.logs import DEVICE_ASSERT, SCATTER, diagnosed, explained, pointed_text, rules_of, traceback
from tests.mmlab.cases import shared_cases

NOISE = "".join(SCATTER.format(thread) for thread in range(32))
OHEM = ("mmseg/models/decode_heads/decode_head.py:losses", "mmseg/core/seg/sampler/ohem_pixel_sampler.py:sample")
REPORTS = {
    "mixup": (NOISE + traceback(DEVICE_ASSERT, "mmcls/models/utils/augment/mixup.py:mixup"), "augment-num-classes"),
    "ohem": (NOISE + traceback(DEVICE_ASSERT, *OHEM), "mask-value-out-of-range"),
    "illegal access": (
        traceback("RuntimeError: CUDA error: an illegal memory access was encountered", *OHEM),
        "mask-value-out-of-range",
    ),
    "colour masks": (
        "RuntimeError: 1only batches of spatial targets supported (3D tensors) but got targets of size: : [2, 8, 8, 3]",
        "multi-channel-mask",
    ),
    "last batch": ("Expected more than 1 value per channel when training, got input size", "batch-of-one"),
    "sync bn": (
        traceback("RuntimeError: Default process group has not been initialized", "torch/nn/batchnorm.py:forward"),
        "sync-bn-single-gpu",
    ),
    "weights": ("weight tensor should be defined either for all or no classes", "class-weight-length-mismatch"),
    "cifar": (
        "Loss.cu:247: nll_loss_forward_reduce_cuda_kernel_2d: block: [0,0,0], thread: [1,0,0] "
        "Assertion `t >= 0 && t < n_classes` failed.\n" + traceback(DEVICE_ASSERT, "train.py:main"),
        "head-num-classes",
    ),
    "image folder": (
        "ClassNLLCriterion.cu:57: Assertion `cur_target >= 0 && cur_target < n_classes' failed.",
        "head-num-classes",
    ),
    "point cloud": (NOISE + traceback(DEVICE_ASSERT, "models/pointnet2.py:forward"), "label-out-of-range"),
}
FORMS = {
    "plain": lambda text: text,
    "joined": lambda text: " ".join(text.split()),
    "windows": lambda text: text.replace("/env", "C:").replace("/", "\\").replace("\n", "\r\n"),
    "ranks": lambda text: "".join(f"[rank1]: {line}\n" for line in text.splitlines()),
    "colours": lambda text: text.replace("Error", "\x1b[31mError\x1b[0m"),
    "utf-16": lambda text: text.encode("utf-16"),
    "utf-16 without a mark": lambda text: text.encode("utf-16-le"),
}
CASES = [
    (folder.name, case["observed"])
    for folder, case in shared_cases().items()
    if case["verdict"] == "crash" and case["observed"] != "hung"
]


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("report", REPORTS)
def test_the_public_reports_get_their_cause_first(report, form):
    text, rule = REPORTS[report]
    assert rules_of(diagnosed(FORMS[form](text)))[0] == rule


def test_a_wrong_folder_level_is_among_the_causes_of_a_label_out_of_range():
    assert "prefix-too-high" in rules_of(diagnosed(REPORTS["image folder"][0]))


def test_causes_of_another_task_are_left_out():
    text = traceback("IndexError: Target 3 is out of bounds.", "mmcls/models/losses/cross_entropy_loss.py:forward")
    assert rules_of(diagnosed(text)) == [
        "head-num-classes",
        "label-out-of-range",
        "prefix-too-high",
        "stray-class-folder",
    ]


@pytest.mark.skipif(not CASES, reason="needs ../shared/cases")
def test_every_error_of_the_shared_cases_is_known():
    assert [name for name, observed in CASES if not any(d.suspects for d in explained(observed).diagnoses)] == []


def test_a_new_rule_is_a_cause_by_its_own_declaration(monkeypatch):
    crash = Signs({Symptom("the moon is full", "it is night"): 1, LOSS_TARGET: 9}, clue="tides")
    rule = all_rules()["zero-loss"]._replace(name="full-moon", crash=crash)
    monkeypatch.setattr(causes, "all_rules", lambda: {**all_rules(), rule.name: rule})
    (suspect,) = diagnosed("ValueError: the moon is full").suspects
    assert (suspect.cause.rule, suspect.cause.text) == ("full-moon", rule.summary)
    for frame, position in (("mmseg/train.py:main", -1), ("tides.py:rise", 0)):
        assert rules_of(diagnosed(traceback("IndexError: Target 3 is out of bounds.", frame)))[position] == "full-moon"


@pytest.mark.parametrize(
    ("error", "rule"),
    [
        ("TypeError: __init__() got an unexpected keyword argument '_delete_'", "stray-delete"),
        ("TypeError: __init__() got an unexpected keyword argument 'depth'", "missing-delete"),
        ("IndexError: index 255 is out of bounds for dimension 0 with size 3", "class-weight-with-ignored-pixels"),
        ("THCTensorScatterGather.cu:97: Assertion `indexValue >= 0 && indexValue < n` failed.", "augment-num-classes"),
        ("IndexError: index 7 is out of bounds for dimension 0 with size 3", "mask-value-out-of-range"),
    ],
)
def test_a_specific_text_wins_over_a_general_one(error, rule):
    assert rules_of(diagnosed(error))[0] == rule


@pytest.mark.parametrize("error", ["ZeroDivisionError: oops", "AssertionError", "IndexError: list index out of range"])
def test_an_unknown_error_is_unknown(error):
    text = traceback(error, "mine/hooks.py:after_epoch")
    explanation = diagnosed(text)
    assert (explanation.meaning, explanation.suspects) == (None, ())
    assert pointed_text(text, explanation.error.span) == error


def test_the_aftermath_does_not_hide_the_error():
    text = (
        traceback("KeyError: Caught KeyError in DataLoader worker process 0.", "torch/_utils.py:reraise")
        + traceback("KeyError: 'gt_masks'", "mmdet/datasets/pipelines/formatting.py:__call__")
        + traceback("RuntimeError: Connection reset by peer", "torch/distributed/c10d.py:all_reduce")
        + "Exception ignored in: <function __del__>\n"
        + traceback("OSError: closed", "tempfile.py:close")
        + traceback("torch.distributed.elastic.multiprocessing.errors.ChildFailedError: ", "torch/run.py:main")
    )
    assert diagnosed(text).error.text == "KeyError: 'gt_masks'"


def test_a_notebooks_frames_count():
    text = (
        "RuntimeError                Traceback (most recent call last)\n"
        "/content/mmseg/core/seg/sampler/ohem_pixel_sampler.py in sample(self, seg_logit, seg_label)\n"
        f"---> 64     sort_prob = seg_prob[valid_mask].sort()\n\n{DEVICE_ASSERT}\n"
    )
    assert diagnosed(text).suspects[0].frame.function == "sample"


def test_a_warning_is_no_crash_but_a_nan_loss_is():
    healthy = "a.py:3: UserWarning: ImportError: No such file or directory\n- mmseg - INFO - Iter [50/80] loss: 0.5\n"
    assert not explained(healthy).diagnoses
    diverged = diagnosed(healthy + "- mmseg - INFO - Iter [60/80] loss: nan\n")
    assert any("mixed precision" in suspect.cause.text for suspect in diverged.suspects)
