"""mmlint against the frameworks, side by side: whole-process CPU time and peak memory.

    python -m tests.benchmark.speed [--data DIR] [--runs N] [ROW ...]

DIR holds the large datasets seg/, det/ and cls/, each with a config.py; without it only the config rows run.
"""

import argparse
import os
import re
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

from tests.mmlab.installation import CHECKOUT, TOOLBOXES, MMLab

MASK_LOOP = """
import glob, cv2, numpy
for path in glob.glob('data/masks/train/*.png'):
    numpy.unique(cv2.imread(path, 0))
"""
BUILD_DATASET = """
import {0}.datasets
from mmengine import Config, init_default_scope
from {0}.registry import DATASETS
init_default_scope('{0}')
DATASETS.build(Config.fromfile('config.py').train_dataloader.dataset)
"""
# It also prints its time without the import.
LOAD_FOLDER = """
import pathlib, sys, time, warnings
from {0} import Config
warnings.simplefilter('ignore')
start = time.process_time()
for path in pathlib.Path(sys.argv[1]).rglob('*.py'):
    if '_base_' not in path.parts:
        try:
            Config.fromfile(str(path), import_custom_modules=False)
        except Exception:
            pass
print('seconds', time.process_time() - start)
"""


class Cost(NamedTuple):
    seconds: float
    megabytes: float
    after_import: float
    """The seconds that the command reports for its work alone; otherwise all of them."""


class Row(NamedTuple):
    ours: list
    theirs: list
    cwd: Path


def measure(command, cwd, env):
    with tempfile.TemporaryFile("w+") as output:
        process = subprocess.Popen(list(map(str, command)), cwd=cwd, env=env, stdout=output, stderr=subprocess.STDOUT)
        _, status, usage = os.wait4(process.pid, 0)
        output.seek(0)
        text = output.read()
    if os.WEXITSTATUS(status) > 1 or "Traceback" in text:
        sys.exit(f"{command} failed:\n{text[-2000:]}")
    seconds, reported = usage.ru_utime + usage.ru_stime, re.search(r"(?m)^seconds (\S+)$", text)
    return Cost(seconds, usage.ru_maxrss / 1024, float(reported[1]) if reported else seconds)


def rows(mmlab, data):
    mmlint, python = [sys.executable, "-m", "mmlint"], mmlab.python(2)
    small = "_base_/mmpretrain1.py"
    load = [python, "-c", f"from mmengine import Config; Config.fromfile({small!r})"]
    yield "small", Row([*mmlint, small], load, CHECKOUT / "configs_fixtures")
    for name, (generation, _) in TOOLBOXES.items():
        folder, loader = mmlab.official_configs(name), "mmcv" if generation == 1 else "mmengine"
        ours = [*mmlint, folder, "--no-data", "--gpus", "8", "--python", mmlab.python(generation)]
        yield name, Row(ours, [mmlab.python(generation), "-c", LOAD_FOLDER.format(loader), folder], mmlab.home)
    if data:
        cold = [*mmlint, "config.py", "--no-cache"]
        yield "masks", Row(cold, [python, "-c", MASK_LOOP], data / "seg")
        yield "masks-again", Row([*mmlint, "config.py"], cold, data / "seg")
        yield "coco", Row(cold, [python, "-c", BUILD_DATASET.format("mmdet")], data / "det")
        yield "images", Row(cold, [python, "-c", BUILD_DATASET.format("mmpretrain")], data / "cls")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("only", nargs="*", metavar="ROW")
    parser.add_argument("--data", type=Path)
    parser.add_argument("--runs", type=int, default=3)
    arguments, mmlab = parser.parse_args(), MMLab.locate()
    with tempfile.TemporaryDirectory() as cache:
        env = {**mmlab.env(), "MMLINT_CACHE_DIR": cache}
        env.pop("PYTHONDONTWRITEBYTECODE", None)
        print("| Row | mmlint | Baseline | Speed | Memory |\n|---|---|---|---|---|")
        for name, row in rows(mmlab, arguments.data):
            if arguments.only and name not in arguments.only:
                continue
            if name in ("small", "masks-again"):
                measure(row.ours, row.cwd, env)  # fills the bytecode and the cache
            pairs = [[measure(command, row.cwd, env) for command in row[:2]] for _ in range(arguments.runs)]
            ours, theirs = (Cost(*map(statistics.median, zip(*costs))) for costs in zip(*pairs))
            costs = " | ".join(f"{cost.seconds:.2f} s, {cost.megabytes:,.0f} MB" for cost in (ours, theirs))
            ratios = f"{theirs.seconds / ours.seconds:.1f}x | {ours.megabytes / theirs.megabytes:.2f}"
            if theirs.after_import != theirs.seconds:
                ratios = ratios.replace("x |", f"x ({theirs.after_import / ours.seconds:.1f}x) |")
            print(f"| {name} | {costs} | {ratios} |", flush=True)


if __name__ == "__main__":
    main()
