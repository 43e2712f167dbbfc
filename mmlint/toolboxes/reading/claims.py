"""What a training set says about the number of classes."""

from __future__ import annotations

from mmlint.experiment.labels import DatasetClaim, LabelSpace
from mmlint.experiment.sources.base import ClassNames, Naming
from mmlint.experiment.sources.classification import FolderSource
from mmlint.experiment.splits import Split
from mmlint.toolboxes.behaviour import datasets
from mmlint.wording import plural, quoted


def claim_of_names(split: Split | None) -> DatasetClaim | None:
    if split is None or not split.sources:
        return None
    dataset = split.sources[0].dataset
    if split.names:
        return claim_of(split.names, dataset.name) if split.names.usable else None
    for count in (count for kind, count in datasets.CLASS_COUNTS.items() if dataset.stock and dataset in kind):
        subject = f"`{dataset.name}` has {plural(count, 'class')}"
        return DatasetClaim(count, (dataset.place(subject),), subject, named=False)
    return None


def claim_of(names: ClassNames, dataset: str, noun: str = "class") -> DatasetClaim:
    count = plural(len(names.names), noun)
    if names.naming in (Naming.BUILT_IN, Naming.OWN_CLASS):
        return DatasetClaim(len(names.names), names.places(f"`{dataset}` has {count}"), f"`{dataset}` has {count}")
    return DatasetClaim(len(names.names), names.places(f"{count}: {quoted(names.names)}"), f"the dataset has {count}")


def claim_of_samples(space: LabelSpace, val: Split | None) -> DatasetClaim | None:
    """For a dataset without names: its class folders, or labels that run from 0 without a gap."""
    if space.train is None or not space.labels or not (space.task or all(s.nameless for s in space.train.sources)):
        return None
    first = space.train.sources[0]
    used = {*space.labels, *(space.labels_of(val) or ())}
    if isinstance(first, FolderSource) and first.folders:
        count = max(space.labels) + 1
        places = (first.folder.place(plural(count, "class folder")), first.folder.node.place("read from here"))
        return DatasetClaim(count, places, f"the dataset has {plural(count, 'class folder')}", named=False)
    if used != set(range(len(used))):
        return None
    top = space.labels[max(space.labels)].first._replace(message=f"label {max(space.labels)}")
    return DatasetClaim(len(used), (top,), f"the labels run from 0 to {len(used) - 1}", named=False)
