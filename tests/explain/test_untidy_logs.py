"""Logs as shells, containers and forums leave them, and runs that end without an exception."""

import html
import json
import textwrap

import pytest

from mmlint.explain import rendering
from mmlint.report.terminal import plain
from tests.explain.logs import (
    CONFIG,
    DEVICE_ASSERT,
    SCATTER,
    diagnosed,
    explained,
    mmcv_log,
    pointed_text,
    rules_of,
    traceback,
)

STEP = "12/25 16:03:18 - mmengine - INFO - Epoch(train) [1][1/3]  lr: 5.0000e-03  loss: 1.0912\n"
TARGET = "Loss.cu:247: kernel_2d: block: [0,0,0], thread: [1,0,0] Assertion `t >= 0 && t < n_classes` failed.\n"
MODEL = CONFIG[: CONFIG.index("data =")]


def shown(text):
    return plain(rendering.lines(explained(text)))


def stale_count(text):
    return next(finding for finding in explained(text).lint.findings if finding.rule == "augment-num-classes")


def through_powershell(stderr, width, where):
    first, *rest = stderr.splitlines()
    category = f"    + CategoryInfo          : NotSpecified: ({first}:String) [], RemoteException"
    record = [f"python : {first}", where, "+ python train.py 2>&1", "+ ~~~~~~~~~~~~~~~~~~~~", category]
    lines = [*record, "    + FullyQualifiedErrorId : NativeCommandError", " ", *rest]
    lines = [line or "System.Management.Automation.RemoteException" for line in lines]
    wrapped = (part for line in lines for part in textwrap.wrap(line, width, drop_whitespace=False))
    return "\r\n".join(wrapped).encode("utf-16")


@pytest.mark.parametrize("where", ["At line:1 char:1", "所在位置 行:1 字符: 1"])
@pytest.mark.parametrize("width", [79, 119])
def test_powershell(width, where):
    error = (
        "RuntimeError: " + "so long that it wraps, " * 4 + "and Expected more than 1 value per channel when training"
    )
    crash = traceback(error, "torch/nn/functional.py:_verify_batch_size", folder="C:\\Users\\me\\" + "long_name\\" * 5)
    for stderr in crash, mmcv_log(crash):
        (diagnosis,) = explained(through_powershell(stderr, width, where)).diagnoses
        assert (diagnosis.error.text, diagnosis.error.frames[-1].function) == (error, "_verify_batch_size")
    assert stale_count(through_powershell(stderr, width, where))


@pytest.mark.parametrize(
    "prefix",
    [
        "2024-12-25T16:03:17.{:09}Z ",
        "2024-12-25T16:03:17.{:03}+01:00 stdout F ",
        "[16:03:{:02}] ",
        "Dec 25 16:03:{:02} gpu7 python[311]: ",
        "{0}.5s\t{0}\t",
        "train-1  | 2024-12-25T16:03:17.{}Z [rank0]: ",
    ],
)
def test_each_line_has_a_time_of_its_own(prefix):
    text = "".join(prefix.format(number * 3) + line for number, line in enumerate(mmcv_log("").splitlines(True)))
    assert pointed_text(text, stale_count(text).at.span) == "2"


@pytest.mark.parametrize(("own", "other"), [("0: ", "1: "), ("[rank1]:", "[rank10]:"), ("", "")])
def test_other_ranks_write_into_the_config(own, other):
    lines = [own + line for line in mmcv_log("").splitlines()]
    lines[5:5] = [f"{other}env.py:32: UserWarning: Setting OMP_NUM_THREADS to 1", f"{other}  warnings.warn("]
    text = "\n".join(lines)
    finding = stale_count(text)
    assert (finding.at.span.line, pointed_text(text, finding.at.span)) == (11, "2")


LAUNCHER = traceback("torch.distributed.elastic.multiprocessing.errors.ChildFailedError: ", "torch/run.py:main")


@pytest.mark.parametrize(
    ("ending", "advice"),
    [
        ("Killed\n", "num_workers"),
        ("dist_train.sh: line 19: 4242 Killed      python train.py\n", "num_workers"),
        ("ERROR:torch.distributed.elastic:failed (exitcode: -9) local_rank: 0\n" + LAUNCHER, "num_workers"),
        ("slurmstepd: error: Detected 1 oom-kill event(s) in StepId=7.0\n", "num_workers"),
        (traceback("RuntimeError: DataLoader worker (pid 7) is killed by signal: Killed.", "a.py:f"), "num_workers"),
        (traceback("RuntimeError: DataLoader worker (pid 7) is killed by signal: Bus error.", "a.py:f"), "--shm-size"),
        (traceback("MemoryError", "a.py:f"), "num_workers"),
        ("Segmentation fault (core dumped)\n", "faulthandler"),
        ("Process finished with exit code -1073741819 (0xC0000005)\n", "faulthandler"),
        (
            traceback("torch.cuda.OutOfMemoryError: CUDA out of memory. Tried to allocate 2.00 GiB", "a.py:f"),
            "`mmlint CONFIG --dry-run --gpu-memory SIZE`",
        ),
        (traceback("RuntimeError: CUDA out of memory.", "mmdet/max_iou_assigner.py:assign"), "gpu_assign_thr"),
    ],
)
def test_memory_and_signals(ending, advice):
    (diagnosis,) = explained(STEP + ending).diagnoses
    assert advice in diagnosis.suspects[0].cause.advice
    assert advice in shown(STEP + ending)


@pytest.mark.parametrize(
    "paste",
    [
        html.escape,
        lambda text: html.escape(html.escape(text)),
        lambda text: text.replace("`", ""),
        lambda text: html.escape(text).replace("`t", "<code>t").replace("s`", "s</code>"),
        lambda text: text.replace("_", "\\_").replace("<", "\\<"),
        lambda text: text.replace("`t", "\u2018t").replace("s`", "s\u2019").replace(" ", "\xa0"),
    ],
    ids=range(6),
)
@pytest.mark.parametrize("join", ["\n", " "])
def test_an_assertion_from_a_web_page_is_known_and_told_once(paste, join):
    text = paste(TARGET * 32).replace("\n", join)
    (diagnosis,) = explained(text).diagnoses
    assert rules_of(diagnosis)[0] == "head-num-classes"
    assert len(shown(text).partition("\n")[0]) < 60


def test_a_repeated_phrase_makes_a_short_headline():
    assert diagnosed("t >= 0 && t < n_classes " * 40).error.text == "t >= 0 && t < n_classes"


FIVE = {
    "mask-value-out-of-range": traceback(
        "RuntimeError: CUDA error: an illegal memory access was encountered", "mmseg/ohem.py:sample"
    ),
    "multi-channel-mask": "RuntimeError: only batches of spatial targets supported (3D tensors)\n",
    "batch-of-one": traceback("ValueError: Expected more than 1 value per channel when training", "a.py:f"),
    "sync-bn-single-gpu": "then: Default process group has not been initialized, please make sure\n",
    "class-weight-length-mismatch": "RuntimeError: weight tensor should be defined either for all or no classes\n",
}


@pytest.mark.parametrize("join", ["\n", " "])
def test_every_error_of_a_post_is_explained(join):
    explanation = explained("I changed that, and got:\n".join(FIVE.values()).replace("\n", join))
    assert [rules_of(diagnosis)[0] for diagnosis in explanation.diagnoses] == list(FIVE)
    assert len(json.loads(rendering.as_json(explanation))["other_errors"]) == 4


def test_one_crash_is_one_error():
    cause = traceback("KeyError: 'x'", "a.py:f") + "\nDuring handling of the above exception, another occurred:\n\n"
    ranks = (SCATTER.format(1) + traceback(DEVICE_ASSERT, "a.py:f")) * 2
    for text in cause + traceback("ValueError: no", "a.py:g"), ranks + f"  what():  {DEVICE_ASSERT[14:]}\n" + LAUNCHER:
        assert len(explained(text).diagnoses) == 1


@pytest.mark.parametrize(
    "paste",
    [
        lambda model: f"My config:\n```python\n{model}```\n",
        lambda model: textwrap.indent(model, "    "),
        lambda model: textwrap.indent(model, "> "),
        lambda model: "I use " + " ".join(model.split()) + " and it doesn't work ",
        lambda model: "_base_ = ['../swin.py']\n" + model.replace("depth=18", "depth=18, norm_cfg=norm_cfg"),
    ],
    ids=range(5),
)
@pytest.mark.parametrize("first", [True, False])
def test_a_pasted_model_shows_the_fault(paste, first):
    crash = SCATTER.format(0) + traceback(DEVICE_ASSERT, "train.py:main")
    text = paste(MODEL) + crash if first else crash + paste(MODEL)
    explanation = explained(text)
    (finding,) = explanation.lint.findings
    assert explanation.diagnoses[0].suspects[0].finding == finding
    assert (finding.rule, pointed_text(text, finding.at.span)) == ("augment-num-classes", "2")


@pytest.mark.parametrize(
    "model",
    [
        MODEL.replace("num_classes=2", "num_classes=4"),
        "model = dict(head=dict(num_classes=4))",
        "model = dict(type='ImageClassifier', head=dict(type='LinearClsHead'), "
        "train_cfg=dict(augments=dict(type='Mixup', alpha=1)))",
    ],
)
def test_what_was_not_pasted_is_not_missing(model):
    assert explained(model).lint.findings == []


@pytest.mark.parametrize(
    "text",
    [
        "Training on S3DIS, with data augmentation:\n" + SCATTER.format(0),
        SCATTER.format(0) + traceback(DEVICE_ASSERT, "openpoints/loss/build.py:one_hot"),
        SCATTER.format(0) + traceback(DEVICE_ASSERT, "mmdet3d/models/decode_head.py:losses", "mmseg/losses.py:f"),
    ],
    ids=range(3),
)
def test_mixup_is_no_cause_for_point_clouds(text):
    assert rules_of(diagnosed(text)) == ["label-out-of-range", "head-num-classes"]


def test_mixup_does_not_come_first_in_code_that_shows_none():
    text = SCATTER.format(0) + traceback(DEVICE_ASSERT, "main.py:train", "util.py:loss")
    assert rules_of(diagnosed(text))[:2] == ["head-num-classes", "label-out-of-range"]


def test_a_log_in_gbk_keeps_its_text():
    error = "FileNotFoundError: [WinError 3] 系统找不到指定的路径。"
    assert diagnosed(traceback(error, "a.py:f").encode("gbk")).error.text == error
