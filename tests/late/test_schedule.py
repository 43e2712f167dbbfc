"""The drawn schedule is the one that the real schedulers, loops and hooks follow."""

import json
import re
from pathlib import Path

import pytest

from mmlint.engine import Linter, Settings
from mmlint.experiment.curve import rate_curve
from tests.command import FIXTURES, child_of, mmlint
from tests.forms.late import yolo_rate

SAMPLES = len(list((FIXTURES / "data/pets/train").glob("*/*")))
DETECTION_SAMPLES = len(list((FIXTURES / "data/fruit/train").iterdir()))
WARM_UP = dict(type="LinearLR", start_factor=0.01, by_epoch=False, end=5)
EPOCHS = "train_cfg = dict(max_epochs=9, val_interval=2)\ndefault_hooks = dict(checkpoint=dict(interval=4))\n"
ITERATIONS = """train_cfg = dict(_delete_=True, by_epoch=False, max_iters=30, val_interval=7, val_begin=10)
default_hooks = dict(checkpoint=dict(interval=8, by_epoch=False, save_begin=3))
"""


def schedulers(*parts, loop=EPOCHS, more=""):
    return f"{loop}param_scheduler = {list(parts)!r}\n{more}"


def policy(name, by_epoch=True, **settings):
    loop = "runner = dict(max_epochs=9)\nevaluation = dict(interval=2)\ncheckpoint_config = dict(interval=4)\n"
    if not by_epoch:
        loop = "runner = dict(_delete_=True, type='IterBasedRunner', max_iters=30)\n"
        loop += "evaluation = dict(interval=7, start=10)\ncheckpoint_config = dict(interval=8)\n"
    return f"{loop}lr_config = {dict(_delete_=True, policy=name, **settings)!r}\n"


ON_MMENGINE = {
    "steps": schedulers(WARM_UP, dict(type="MultiStepLR", milestones=[3, 7], gamma=0.5)),
    "every": schedulers(dict(type="StepLR", step_size=2, begin=1)),
    "cosine": schedulers(
        dict(type="LinearLR", start_factor=0.1, end=2, convert_to_iter_based=True),
        dict(type="CosineAnnealingLR", begin=2, eta_min=1e-4),
    ),
    "cosine_rebounds": schedulers(
        dict(type="CosineAnnealingLR", T_max=3, eta_min_ratio=0.1, convert_to_iter_based=True)
    ),
    "restarts": schedulers(dict(type="CosineRestartLR", periods=[3, 4], restart_weights=[1, 0.5], eta_min=0)),
    "yolox": schedulers(
        dict(type="mmdet.QuadraticWarmupLR", end=2, convert_to_iter_based=True),
        dict(type="ExponentialLR", gamma=0.8, begin=2, end=7),
        dict(type="ConstantLR", factor=0.5, begin=6),
    ),
    "momentum": schedulers(dict(type="LinearMomentum", start_factor=0.5)),
    "scaled": schedulers(WARM_UP, more="auto_scale_lr = dict(enable=True, base_batch_size=32)"),
    "dynamic": schedulers(
        WARM_UP, loop="train_cfg = dict(max_epochs=12, val_interval=4, dynamic_intervals=[(10, 1)])\n"
    ),
    "poly": schedulers(WARM_UP, dict(type="PolyLR", power=0.9, eta_min=1e-4, begin=5, by_epoch=False), loop=ITERATIONS),
    "stalled": schedulers(dict(type="LinearLR", start_factor=0.1, end=5), loop=ITERATIONS),
    "cycle": schedulers(dict(type="OneCycleLR", eta_max=0.1, by_epoch=False), loop=ITERATIONS),
    "three_phases": schedulers(
        dict(type="OneCycleLR", eta_max=0.1, three_phase=True, anneal_strategy="linear", convert_to_iter_based=True)
    ),
}
ON_MMCV = {
    "steps": policy("step", step=[3, 7], warmup="linear", warmup_iters=7, warmup_ratio=0.01),
    "every": policy("step", step=2, gamma=0.5, min_lr=0.002, warmup="constant", warmup_iters=3),
    "fixed": policy("fixed", warmup="exp", warmup_iters=2, warmup_by_epoch=True),
    "exp": policy("exp", gamma=0.8),
    "inv": policy("inv", gamma=0.3, power=0.7),
    "poly": policy("poly", by_epoch=False, power=0.9, min_lr=1e-4, warmup="linear", warmup_iters=5),
    "cosine": policy("CosineAnnealing", min_lr_ratio=0.1),
    "flat": policy("FlatCosineAnnealing", by_epoch=False, min_lr=0),
    "linear": policy("LinearAnnealing", min_lr=0.001),
    "restarts": policy("CosineRestart", periods=[4, 5], restart_weights=[1, 0.5], min_lr=1e-4),
    "cyclic": policy("cyclic", cyclic_times=2, gamma=0.5),
    "cycle": policy("OneCycle", by_epoch=False, max_lr=0.1),
    "cooling": policy("CosineAnnealingCooldown", min_lr=0.001, cool_down_time=3),
    "yolox": policy("YOLOX", num_last_epochs=2, min_lr_ratio=0.05, warmup="exp", warmup_iters=2, warmup_ratio=1)
    + "lr_config.update(by_epoch=False, warmup_by_epoch=True)\ncustom_imports = dict(imports=['mmdet.core'])\n",
}
ON_MMYOLO = {
    kind: yolo_rate(scheduler_type=kind, max_epochs=9, warmup_epochs=2, warmup_mim_iter=least)
    + "train_cfg = dict(max_epochs=9)\n"
    for kind, least in (("linear", 1), ("cosine", 7))
}
CASES = {"mmpretrain-1": ON_MMENGINE, "mmcls-0": ON_MMCV, "mmyolo": ON_MMYOLO}


@pytest.fixture(scope="module")
def recorded(trainer, tmp_path_factory):
    found = {}
    for framework, cases in CASES.items():
        folder = tmp_path_factory.mktemp(framework)
        paths = {name: child_of(framework.replace("-", ""), folder, text, f"{name}.py") for name, text in cases.items()}
        run = trainer.train(
            framework,
            folder,
            folder,
            [str(DETECTION_SAMPLES if framework == "mmyolo" else SAMPLES)],
            script=Path(__file__).with_name("record_schedule.py"),
        )
        assert run.finished, run.log[-3000:]
        found.update({(framework, n): (paths[n], seen) for n, seen in json.loads(run.log.splitlines()[-1]).items()})
    return found


@pytest.mark.xdist_group("schedules")
@pytest.mark.parametrize("case", [(framework, name) for framework in CASES for name in CASES[framework]], ids="/".join)
def test_the_curve_and_its_marks_are_the_real_ones(recorded, case):
    path, real = recorded[case]
    linter = Linter(Settings(root=str(FIXTURES), cache=False))
    curve = rate_curve(linter.describe(linter.load(str(path))).schedule, samples=1000)
    assert [rate for _, rate in curve.points] == pytest.approx(real["rates"], rel=1e-9, abs=1e-15)
    marks = {event.name: [time * event.scale for part in event.times for time in part] for event in curve.events}
    assert marks == {name: real[name] for name in ("validation", "checkpoint")}


def show(folder, base, text, *words):
    return mmlint("show", child_of(base, folder, text), "--schedule", "--root", FIXTURES, *words)


def test_show_draws_the_rate_and_marks_the_events(tmp_path):
    switch = "custom_hooks = [dict(type='PipelineSwitchHook', switch_epoch=6, switch_pipeline=_base_.train_pipeline)]"
    ran = show(tmp_path, "mmdet3", schedulers(dict(type="MultiStepLR", milestones=[3], gamma=0.5), more=switch))
    assert ran.status == 0
    assert "learning rate 0.002 at first, 0.002 at most, 0.001 at last" in ran.out
    rows = {line.split("|")[0].strip(): line.count("*") for line in ran.out.splitlines() if "*" in line}
    assert rows == {"0.002": 21, "0.001": 43}
    assert {name: marks.count("^") for name, marks in re.findall(r"(\w+)  ([ ^]+)\n", ran.out)} == dict(
        validation=5, checkpoint=3, switch=1
    )
    assert "PipelineSwitchHook: after epoch 6" in ran.out


@pytest.mark.parametrize(
    ("text", "words", "remark"),
    [
        (EPOCHS, ["--no-data"], "the length of an epoch is not known"),
        (schedulers(dict(type="ReduceOnPlateauLR")), [], "`ReduceOnPlateauLR` may lower it further"),
        (schedulers(dict(type="Mine")), [], "the learning rate is not drawn: it is not known"),
        (schedulers(dict(type="OneCycleLR", eta_max=0.1, total_steps=5)), [], "cannot be followed beyond iteration"),
        ("train_cfg = dict(max_epochs=10**9)", [], "the run is too long"),
    ],
)
def test_show_says_what_it_cannot_draw(tmp_path, text, words, remark):
    assert remark in show(tmp_path, "mmpretrain1", text, *words).out


def test_show_refuses_a_run_without_a_length(tmp_path):
    ran = show(tmp_path, "mmpretrain1", "train_cfg = None")
    assert (ran.status, "the schedule is not known" in ran.err) == (2, True)


def test_the_html_report_has_the_chart(tmp_path):
    config = child_of("mmpretrain1", tmp_path, ON_MMENGINE["steps"])
    page = mmlint(config, "--root", FIXTURES, "--format", "html").out
    assert re.search(r'<path d="M[^"]+" class="rate">', page)
    assert [ticks.count("M") for ticks in re.findall(r'<path d="([^"]+)" class="tick">', page)] == [5, 3]
