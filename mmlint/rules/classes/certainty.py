"""Whether a class count is so certain that a fix may follow it unasked."""

from __future__ import annotations

from mmlint.experiment.labels import LabelSpace, Sized
from mmlint.experiment.run import Experiment
from mmlint.experiment.sources.base import Naming, Source
from mmlint.experiment.sources.classification import FolderSource
from mmlint.findings import Place


def count_is_certain(run: Experiment, space: LabelSpace) -> bool:
    """The dataset gives the count, and nothing but the stale copies of the old one contradicts it."""
    count = space.settled
    if not (count and space.dataset and space.dataset.count == count and space.heads):
        return False
    weights = (setting for head in space.heads for setting in head.sized_settings if setting.kind is Sized.WEIGHTS)
    labels = {*(space.labels or ()), *(space.labels_of(run.val) or ())}
    return (
        all(setting.count == count for setting in weights)
        and all(0 <= label < count or space.heads[0].ignores(label) for label in labels)
        and _splits_agree(run, count)
        and _is_confirmed(run, space, count)
    )


def folders_of_one_split(run: Experiment) -> list[Place]:
    """Class folders that another split lacks. They may be the fault, rather than the count."""
    scans = [(source, source.folders.classes) for source in run.sources(FolderSource) if source.folders]
    names = [{folder.name for folder in folders} for _, folders in scans if folders]
    return [
        source.place_of(folder, f"only {source.title} has this class folder")
        for source, folders in scans
        for folder in folders
        if any(folder.name not in others for others in names)
    ]


def _splits_agree(run: Experiment, count: int) -> bool:
    folders = {
        tuple(folder.name if folder.images else None for folder in source.folders.classes)
        for source in run.sources(FolderSource)
        if source.folders
    }
    return (
        all(len(source.class_names) == count for source in run.sources(Source) if source.class_names)
        and len(folders) < 2
        and all(len(names) == count and None not in names for names in folders)
    )


def _is_confirmed(run: Experiment, space: LabelSpace, count: int) -> bool:
    """Names that the user wrote are believed. One split's files, or a type's own names, need a second witness."""
    names = space.train.names if space.train else None
    if any(head.classes == count for head in space.heads):
        return True
    if names is not None and names.naming is not Naming.BUILT_IN:
        return True
    splits = [space.labels] if names else [space.labels, space.labels_of(run.val)]
    return all(set(range(count)) <= set(labels or ()) for labels in splits)
