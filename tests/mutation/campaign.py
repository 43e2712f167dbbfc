"""Trains a mutant, lints it, and says whether the two agree."""

from __future__ import annotations

import json
import shlex
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

from tests.mmlab.installation import TOOLBOXES, MMLab
from tests.mmlab.trainer import FINISHED, HUNG
from tests.mutation.mutants import Mutant
from tests.mutation.project import TRAINED
from tests.mutation.runs import Runs

# Endings that come from the trainer's limits, and might not happen on the user's machine.
TRAINER_LIMITS = (
    HUNG,
    "exit -",
    "does not download",
    "MemoryError",
    "allocate memory",
    "not compiled with CUDA",
    "no NVIDIA driver",
    "only available when training on",
)


@dataclass(frozen=True)
class Lint:
    errors: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()
    failure: str = ""
    """Why mmlint gave no report."""


@dataclass(frozen=True)
class Result:
    mutant: Mutant
    folder: Path
    ending: str
    lint: Lint

    @property
    def trained(self) -> bool:
        return self.ending == FINISHED

    @property
    def crashed(self) -> bool:
        return not self.trained and not any(limit in self.ending for limit in TRAINER_LIMITS)

    @property
    def disagreement(self) -> str | None:
        if self.lint.failure:
            return "NO REPORT"
        if self.trained and self.lint.errors:
            return "FALSE ERROR"
        if self.crashed and not self.lint.errors:
            return "ONLY WARNED" if self.lint.warnings else "MISSED"
        return None


def examine(mutant: Mutant, runs: Runs, work: Path, *, train_only: bool = False) -> Result:
    """Leaves the project in a folder under `work`, with `mutant.json` and `train.log`."""
    project, folder = mutant.project, work / mutant.name
    shutil.rmtree(folder, ignore_errors=True)
    runs.write(project, folder)
    run = runs.train(project)
    python = runs.mmlab.python(TOOLBOXES[project.framework].generation)
    tested = ["--checkpoint", TRAINED] if project.tested else []
    arguments = [project.config, "--no-cache", "--python", str(python), *tested, *project.args]
    lint = Lint() if train_only else _lint(arguments, folder, runs.mmlab)
    record = {
        "framework": project.framework,
        "config": project.config,
        "args": project.args,
        "seed": mutant.seed_name,
        "change": mutant.change,
        "ending": run.ending,
        "command": shlex.join(["mmlint", *arguments]),
        "errors": lint.errors,
        "warnings": lint.warnings,
    }
    (folder / "mutant.json").write_text(json.dumps(record, indent=2) + "\n")
    (folder / "train.log").write_text(run.log, encoding="utf-8")
    return Result(mutant, folder, run.ending, lint)


def _lint(arguments: list[str], folder: Path, mmlab: MMLab) -> Lint:
    command = [sys.executable, "-m", "mmlint", "--format", "json", *arguments]
    try:
        done = subprocess.run(command, cwd=folder, env=mmlab.env(), capture_output=True, encoding="utf-8", timeout=120)
    except subprocess.TimeoutExpired:
        return Lint(failure="timed out")
    if done.returncode not in (0, 1) or not done.stdout.startswith("{"):
        last_words = done.stderr.strip().rpartition("\n")[2]
        return Lint(failure=f"exit {done.returncode}: {last_words}")
    findings = json.loads(done.stdout)["findings"]
    errors, warnings = (
        tuple(f"{finding['rule']}: {finding['message']}" for finding in findings if finding["severity"] == severity)
        for severity in ("error", "warning")
    )
    return Lint(errors, warnings)
