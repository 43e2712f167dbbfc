"""What LabelGuardHook adds to a training step: `python -m tests.benchmark.label_guard`.

The models are tiny, so the hook's share of a step is larger here than with a real model on the same CPU.
"""

import re
import tempfile
from pathlib import Path

from tests.mmlab.installation import TOOLBOXES, MMLab
from tests.mmlab.trainer import Trainer
from tests.training.hooked_project import AUTO, Project

TIMED_RUN = """
import runpy, statistics, time
from mmlint.training.guard.hook import LabelGuard

spans, check = [], LabelGuard.before_train_iter

def timed(*args, **kwargs):
    start = time.perf_counter()
    check(*args, **kwargs)
    spans.append((start, time.perf_counter()))

LabelGuard.before_train_iter = timed
runpy.run_path({script!r}, run_name="__main__")
guard = statistics.median(end - start for start, end in spans)
# The quickest step holds no epoch's end, and gives the guard its largest share.
step = min(later[0] - earlier[1] for earlier, later in zip(spans, spans[1:]))
print(f"timings: {{guard * 1000:9.3f}} {{step * 1000:9.1f}} {{guard / step:8.2%}}")
"""
# The 64x64 masks are padded with the ignored value, which is the guard's slower path.
LARGE_MASKS = ("crop_size = (64, 64)", "crop_size = (512, 512)")
TEN_STEPS = {
    "mmcls-0": "runner.max_epochs=5",
    "mmpretrain-1": "train_cfg.max_epochs=5",
    "mmseg-0": "runner.max_iters=10",
    "mmseg-1": "train_cfg.max_iters=10",
    "mmdet-2": "runner.max_epochs=5",
    "mmdet-3": "train_cfg.max_epochs=5",
}
# mmseg 1.x pads after the hooks have run, so there the pipeline has to.
PAD_IN_PIPELINE = ("    dict(type='RandomFlip', prob=0.5),\n", "    dict(type='Pad', size=crop_size),\n")


def measure(project):
    base = (project.folder / "base.py").read_text().replace(*LARGE_MASKS)
    project.write("base.py", base.replace(*PAD_IN_PIPELINE) if project.framework == "mmseg-1" else base)
    project.configure(AUTO + "custom_hooks = [dict(type='LabelGuardHook')]")
    project.write("timed.py", TIMED_RUN.format(script=str(project.stock_script)))
    run = project.train("--cfg-options", TEN_STEPS[project.framework], script="timed.py")
    timings = re.search("timings: (.*)", run.log)
    return timings[1] if timings else run.ending


def main():
    mmlab = MMLab.locate()
    if not mmlab.installed:
        raise SystemExit(mmlab.how_to_install)
    print(f"{'':13} {'guard ms':>9} {'step ms':>9} {'overhead':>8}")
    for framework in TOOLBOXES:
        with Trainer(mmlab) as trainer, tempfile.TemporaryDirectory() as folder:
            print(f"{framework:13} {measure(Project(Path(folder), framework, trainer, mmlab))}", flush=True)


if __name__ == "__main__":
    main()
