"""The child's answers. Each is written at once, so that a run that is killed still tells how far it came."""

from __future__ import annotations

import functools
import json
from typing import Any, Callable

LOADING = "loading the config"
BUILDING_DATA = "building the training set"
LOADING_BATCH = "loading a training batch"
TRAINING = "training"
SAVING = "saving a checkpoint"
VALIDATING = "validating"
MEASURING = "computing the metric"
READING_SCORES = "handing the metric to the hooks"
MILESTONES = (LOADING, BUILDING_DATA, TRAINING, SAVING, VALIDATING, MEASURING)
"""The stages that every dry run passes, by which its progress is counted."""


class Finished(BaseException):
    """Leaves the framework's loops. Its `except Exception` clauses let this through."""


class Journal:
    def __init__(self, path: str) -> None:
        self._path = path
        self._stage: tuple[str, ...] = ("starting",)
        self.model: Any = None
        """Once it is built; it names the module in which a step fails."""
        self.arithmetic: Any = None
        """Once it is started; it knows whether invented values had a part in a failure."""

    def tell(self, event: str, **facts: object) -> None:
        with open(self._path, "a", encoding="utf-8") as file:
            file.write(json.dumps({"event": event, **facts}) + "\n")

    def skip(self, what: str, why: str) -> None:
        self.tell("skip", what=what, why=why)

    def enter(self, doing: str, *keys: str) -> None:
        """`keys` are the dotted keys of the config that this stage works from."""
        self._stage = (doing, *keys)
        self.tell("stage", doing=doing, keys=keys)

    def staged(self, function: Callable[..., Any], doing: str, *keys: str) -> Callable[..., Any]:
        """`function` as a stage. If it raises, the stage stays, to be named with the failure."""

        @functools.wraps(function)
        def call(*arguments: Any, **keywords: Any) -> Any:
            outer = self._stage
            self.enter(doing, *keys)
            result = function(*arguments, **keywords)
            self.enter(*outer)
            return result

        return call
