"""mmlint against the frameworks, side by side: whole-process CPU time and peak memory.

    python -m tests.benchmark.speed [--runs N] [--data DIR] [ROW ...]

It needs tests/mmlab/install. The large datasets are made in a temporary folder, or kept in DIR for the next time.
The exit status is 1 if a row misses its target.
"""

import argparse
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path
from typing import NamedTuple

from mmlint.datasets.scanning.file_cache import SETTLING_NS
from tests.command import FIXTURES
from tests.mmlab.installation import CHECKOUT, TOOLBOXES, MMLab

WITH_SYNC_BN = """_base_ = './base.py'
model = dict(backbone=dict(norm_cfg=dict(type='SyncBN', requires_grad=True)))
"""
MASK_LOOP = """
import glob, cv2, numpy
for path in glob.glob('masks/train/*.png'):
    numpy.unique(cv2.imread(path, 0))
"""
BUILD_DATASET = """
import {0}.datasets
from mmengine import Config, init_default_scope
from {0}.registry import DATASETS
init_default_scope('{0}')
DATASETS.build(Config.fromfile('config.py').train_dataloader.dataset)
"""
WITHOUT_HELPER = """
import sys, mmlint.cli
sys.modules['mmlint.datasets.masks._scanlines'] = None
mmlint.cli.main()
"""
LOAD_FOLDER = """
import pathlib, sys, warnings
from {0} import Config
warnings.simplefilter('ignore')
for path in pathlib.Path(sys.argv[1]).rglob('*.py'):
    if '_base_' not in path.parts:
        try:
            Config.fromfile(str(path), import_custom_modules=False)
        except Exception:
            pass
"""


class Cost(NamedTuple):
    seconds: float
    megabytes: float


class Command(NamedTuple):
    words: list
    cwd: Path
    statuses: tuple = (0,)


class Row(NamedTuple):
    ours: Command
    baseline: Command
    target: float = 0
    """The least that the baseline's time may be, as a multiple of ours."""


def measure(command, env):
    with tempfile.TemporaryFile("w+") as output:
        words = list(map(str, command.words))
        process = subprocess.Popen(words, cwd=command.cwd, env=env, stdout=output, stderr=subprocess.STDOUT)
        _, status, usage = os.wait4(process.pid, 0)
        output.seek(0)
        text = output.read()
    if not os.WIFEXITED(status) or os.WEXITSTATUS(status) not in command.statuses or "Traceback" in text:
        sys.exit(f"{words} failed:\n{text[-2000:]}")
    return Cost(usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)


def mmlint(cwd, *words, statuses=(0,)):
    return Command([Path(sys.executable).with_name("mmlint"), *words], cwd, statuses)


class Rows:
    """Each row makes what it needs only when it is asked for."""

    def __init__(self, mmlab, data, scratch):
        self._mmlab, self._data, self._scratch = mmlab, data, scratch

    def by_name(self):
        return {
            "small": self._small,
            "vendored": self._vendored,
            **{name: partial(self._config_folder, name) for name in TOOLBOXES},
            "masks": lambda: Row(self._first_run("masks"), self._python("masks", MASK_LOOP), 15),
            "masks-pillow": lambda: Row(self._without_helper(), self._python("masks", MASK_LOOP)),
            "coco": lambda: Row(self._first_run("coco"), self._python("coco", BUILD_DATASET.format("mmdet")), 14),
            "images": lambda: Row(
                self._first_run("images"), self._python("images", BUILD_DATASET.format("mmpretrain")), 14
            ),
            **{f"{kind}-again": partial(self._again, kind) for kind in ("masks", "coco", "voc")},
        }

    def _small(self):
        """A child that sets SyncBN, and its base."""
        project = self._project("small", "mmpretrain1.py", "data/pets")
        (project / "config.py").rename(project / "base.py")
        (project / "config.py").write_text(WITH_SYNC_BN)
        load = [self._mmlab.python(2), "-c", "from mmengine import Config; Config.fromfile('config.py')"]
        return Row(mmlint(project, "config.py"), Command(load, project), 3)

    def _vendored(self):
        """One config in a repository that holds its own, edited mmdet, and in one that holds none."""
        fork, stock = (self._project(name, "mmdet3.py", "data/fruit") for name in ("fork", "stock"))
        package = self._mmlab.site_packages(2) / "mmdet"
        shutil.copytree(package, fork / "mmdet", ignore=shutil.ignore_patterns(".mim", "__pycache__"))
        (fork / "tools").mkdir()
        shutil.copy2(self._mmlab.train_script("mmdet-3"), fork / "tools")
        edited = fork / "mmdet/models/backbones/resnet.py"
        edited.write_text(edited.read_text() + "\n\n@MODELS.register_module()\nclass OwnNet(ResNet):\n    pass\n")
        os.utime(edited, (0, 0))  # A file written just now would not be cached.
        return Row(mmlint(fork, "config.py"), mmlint(stock, "config.py"), 1 / 2)

    def _project(self, name, base, data):
        shutil.copytree(FIXTURES / data, self._scratch / name / data)
        shutil.copy2(FIXTURES / "_base_" / base, self._scratch / name / "config.py")
        return self._scratch / name

    def _config_folder(self, name):
        generation = TOOLBOXES[name].generation
        folder, python = self._mmlab.official_configs(name), self._mmlab.python(generation)
        empty = self._scratch / name  # Beside the other rows' projects, mmlint would index those too.
        empty.mkdir()
        ours = mmlint(empty, folder, "--no-data", "--gpus", "8", "--python", python, statuses=(0, 1))
        load = [python, "-c", LOAD_FOLDER.format("mmcv" if generation == 1 else "mmengine"), folder]
        return Row(ours, Command(load, empty), 4)

    def _again(self, kind):
        return Row(mmlint(self._dataset(kind), "config.py"), self._first_run(kind))

    def _first_run(self, kind):
        return mmlint(self._dataset(kind), "config.py", "--no-cache")

    def _without_helper(self):
        return Command([sys.executable, "-c", WITHOUT_HELPER, "config.py", "--no-cache"], self._dataset("masks"))

    def _python(self, kind, program):
        return Command([self._mmlab.python(2), "-c", program], self._dataset(kind))

    def _dataset(self, kind):
        folder = self._data / kind
        if not folder.exists():
            # In a process of its own, since a child starts from its parent's peak memory.
            subprocess.run([sys.executable, "-m", "tests.benchmark.big_data", kind, folder], cwd=CHECKOUT, check=True)
            time.sleep(SETTLING_NS / 1e9)
        return folder


def compare(row, runs, env):
    """The median cost of each side, and the median ratio of runs made one after the other."""
    measure(row.ours, env)  # fills the bytecode and the cache
    pairs = [(measure(row.ours, env), measure(row.baseline, env)) for _ in range(runs)]
    costs = [Cost(*map(statistics.median, zip(*side))) for side in zip(*pairs)]
    return costs, statistics.median(baseline.seconds / ours.seconds for ours, baseline in pairs)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("only", nargs="*", metavar="ROW")
    parser.add_argument("--data", type=Path, metavar="DIR")
    parser.add_argument("--runs", type=int, default=3, metavar="N")
    arguments, mmlab = parser.parse_args(), MMLab.locate()
    if not mmlab.installed:
        sys.exit(mmlab.how_to_install)
    subprocess.run([sys.executable, "-m", "mmlint.cli.bundling"], check=True)  # as installing does
    missed = []
    with tempfile.TemporaryDirectory() as scratch:
        rows = Rows(mmlab, (arguments.data or Path(scratch)).resolve(), Path(scratch)).by_name()
        if set(arguments.only) - set(rows):
            parser.error(f"the rows are {', '.join(rows)}")
        env = {**mmlab.env(), "MMLINT_CACHE_DIR": f"{scratch}/cache"}
        env.pop("PYTHONDONTWRITEBYTECODE", None)
        print("| Row | mmlint | Baseline | Speed | Target |\n|---|---|---|---|---|")
        for name in arguments.only or rows:
            row = rows[name]()
            costs, speed = compare(row, arguments.runs, env)
            cells = [f"{cost.seconds:.2f} s, {cost.megabytes:,.0f} MB" for cost in costs]
            print(f"| {name}", *cells, f"{speed:.2f}x", f"{row.target or '-'} |", sep=" | ", flush=True)
            missed += [name] * (speed < row.target)
    if missed:
        sys.exit(f"below the target: {', '.join(missed)}")


if __name__ == "__main__":
    main()
