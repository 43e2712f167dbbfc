"""Real runs, remembered by the content of the project, so that a second campaign only lints."""

from __future__ import annotations

import ast
import contextlib
import json
import os
import tempfile
from dataclasses import asdict
from pathlib import Path
from typing import Any

from tests.mmlab.installation import MMLab
from tests.mmlab.trainer import Run, Trainer
from tests.mutation.project import Project

TIME_LIMIT = 20
PRINT_CONFIG = Path(__file__).with_name("print_config.py")


class Runs:
    """Kept beside the frameworks that they were made with. Delete the folder to train afresh."""

    def __init__(self, mmlab: MMLab, trainer: Trainer) -> None:
        self.mmlab = mmlab
        self._trainer = trainer
        self._folder = mmlab.home / "runs"

    def train(self, project: Project) -> Run:
        return self._run(project, script=None)

    def merged_config(self, project: Project) -> dict[str, Any]:
        run = self._run(project, script=PRINT_CONFIG)
        if not run.finished:
            raise RuntimeError(f"a seed's config does not load:\n{run.log}")
        return ast.literal_eval(run.log.splitlines()[-1])

    def _run(self, project: Project, script: Path | None) -> Run:
        entry = self._folder / (script.stem if script else "train") / f"{project.digest}.json"
        if entry.exists():
            return Run(**json.loads(entry.read_text()))
        with tempfile.TemporaryDirectory(prefix="project-") as folder:
            project.write(Path(folder), self.mmlab)
            run = self._trainer.train(
                project.framework, Path(folder), project.config, project.args, script=script, time_limit=TIME_LIMIT
            )
        # A run that was killed from outside says nothing about the project.
        if not run.ending.startswith("exit -"):
            with contextlib.suppress(OSError):  # the frameworks may be mounted read-only
                entry.parent.mkdir(parents=True, exist_ok=True)
                draft = entry.with_suffix(f".{os.getpid()}")
                draft.write_text(json.dumps(asdict(run)))
                draft.replace(entry)
        return run
