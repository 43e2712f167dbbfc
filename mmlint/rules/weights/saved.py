"""A run's checkpoints as they are on disk, for the rules of this topic."""

from __future__ import annotations

from typing import Iterator

from mmlint.datasets.checkpoints.facts import SavedWeights
from mmlint.datasets.facts import Problem
from mmlint.experiment.run import Experiment
from mmlint.experiment.weights import Checkpoint, ClassLayer, Purpose


def read_saved(run: Experiment, *purposes: Purpose) -> Iterator[tuple[Checkpoint, SavedWeights]]:
    for checkpoint in run.checkpoints if run.context.scanner else ():
        if run.context.scanner and checkpoint.purpose in purposes:
            saved = run.context.scanner.checkpoint(checkpoint.file.path)
            if not isinstance(saved, Problem):
                yield checkpoint, saved


def other_heads(run: Experiment, saved: SavedWeights) -> Iterator[tuple[ClassLayer, tuple[int, ...]]]:
    """The layers that have outputs for another number of classes, each with its saved shape."""
    for layer in run.weights.layout.class_layers:
        shape = saved.layers.get(layer.name)
        if shape and shape[0] != layer.rows:
            yield layer, shape
