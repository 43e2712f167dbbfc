"""A run's checkpoints as they are on disk, for the rules of this topic."""

from __future__ import annotations

from typing import Iterator, Mapping, Tuple

from mmlint.datasets.checkpoints.facts import SavedWeights
from mmlint.datasets.facts import Problem
from mmlint.experiment.run import Experiment
from mmlint.experiment.weights import Checkpoint, ClassLayer, Landmark, Layout, Purpose

Layers = Mapping[str, Tuple[int, ...]]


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


def below(layers: Layers, prefix: str) -> Layers:
    start = prefix.rstrip(".") + "." if prefix else ""
    return {name[len(start) :]: shape for name, shape in layers.items() if name.startswith(start)}


def other_landmarks(layout: Layout, layers: Layers) -> Iterator[tuple[Landmark, tuple[int, ...] | None]]:
    """Where a backbone's saved layers differ from this one's: with the saved shape, if it is only that."""
    for mark in layout.landmarks:
        shape = layers.get(mark.name)
        if (shape is None and mark.present and mark.implied_by in layers) or (shape and not mark.present):
            yield mark, None
        elif shape and mark.rows not in (None, shape[0]):
            yield mark, shape
