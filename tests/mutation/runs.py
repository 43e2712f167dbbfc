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
from tests.mutation.project import TRAINED, Project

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

    def write(self, project: Project, folder: Path) -> None:
        project.write(folder, self.mmlab)
        if project.trained_by:
            (folder / TRAINED).write_bytes(self._last_checkpoint(project.trained_by))

    def _last_checkpoint(self, project: Project) -> bytes:
        """Empty for a seed that saves none."""
        entry = self._folder / "checkpoints" / f"{project.digest}.pth"
        if entry.exists():
            return entry.read_bytes()
        with tempfile.TemporaryDirectory(prefix="project-") as folder:
            project.write(Path(folder), self.mmlab)
            args = ["--work-dir", "saved", *project.args]
            self._trainer.train(project.framework, Path(folder), project.config, args, time_limit=TIME_LIMIT)
            saved = sorted(Path(folder).glob("saved/[ei]*.pth"), key=os.path.getmtime)
            content = saved[-1].read_bytes() if saved else b""
        _keep(entry, content)
        return content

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
            self.write(project, Path(folder))
            run = self._trainer.train(
                project.framework,
                Path(folder),
                project.config,
                project.args,
                script=script,
                checkpoint=TRAINED if project.tested else None,
                time_limit=TIME_LIMIT,
            )
        # A run that was killed from outside says nothing about the project.
        if not run.ending.startswith("exit -"):
            _keep(entry, json.dumps(asdict(run)).encode())
        return run


def _keep(entry: Path, content: bytes) -> None:
    with contextlib.suppress(OSError):  # the frameworks may be mounted read-only
        entry.parent.mkdir(parents=True, exist_ok=True)
        draft = entry.with_suffix(f".{os.getpid()}")
        draft.write_bytes(content)
        draft.replace(entry)
