"""The experiment for data without a config: one dataset, and a model that has a plain cross-entropy loss."""

from __future__ import annotations

import os
from typing import Any, NamedTuple

from mmlint.config import Config, Node
from mmlint.config.values import lift
from mmlint.datasets.images.facts import Decoding
from mmlint.datasets.scanner import Scanner
from mmlint.experiment.components import Component
from mmlint.experiment.context import Context, Vocabulary
from mmlint.experiment.labels import DatasetClaim, Head, LabelSpace
from mmlint.experiment.pipeline import Pipeline, Step
from mmlint.experiment.run import Experiment
from mmlint.experiment.sources.bare import BareCoco, BareFolders, BareList, BareMasks, BarePoints
from mmlint.experiment.sources.base import Conventions, DataPath, Role, Source
from mmlint.experiment.sources.segmentation import IGNORED
from mmlint.experiment.splits import DataLoader, Split
from mmlint.findings import COMMAND_LINE, Skipped, Span
from mmlint.wording import plural

TITLES = {
    "folders": "class folders",
    "list": "a label list",
    "masks": "masks",
    "coco": "a COCO file",
    "points": "point labels",
}
ARGUMENTS = Span(COMMAND_LINE)
"""Where the settings of such an experiment stand."""

_NO_CATALOG: Any = None  # no component has a `type` to look up
_NO_WORDS = Vocabulary(frozenset(), {}, frozenset(), frozenset(), lambda *_: None, lambda _: None)


class Request(NamedTuple):
    path: str
    """Absolute."""
    kind: str
    num_classes: int | None = None
    ignore_index: int = -100
    dtype: str = "int64"
    """Of the values in raw point label files."""


def describe(request: Request, scanner: Scanner) -> Experiment:
    root = Node(lift({"PATH": request.path, "model": {}, "--ignore-index": request.ignore_index}, ARGUMENTS))
    source, unset = _source(request, root, scanner), root["loader"]
    train = Split(Role.TRAIN, DataLoader(unset, unset, unset, unset, unset, True, True, None), [source])
    count = request.num_classes or _likely_count(source, request.ignore_index)
    head = Head(
        Component(root["model"], "model", _NO_CATALOG),
        Node(lift(count, ARGUMENTS), ("model", "outputs")),
        count,
        ignore_index=root["--ignore-index"],
        guessed=request.num_classes is None,
    )
    skipped = []
    if source.index() and not source.problems():
        skipped.append(Skipped("the images", f"{TITLES[request.kind]} does not say which folder they are in"))
    if head.guessed and source.amounts():
        skipped.append(Skipped("labels against the class count", "--num-classes is not given"))
    return Experiment(
        Config(request.path, 0, root),
        Context(request.kind, TITLES[request.kind], os.getcwd(), _NO_CATALOG, scanner, _NO_WORDS),
        train=train,
        spaces=[LabelSpace([head], _claim(source, count), train)],
        skipped=skipped,
    )


def _source(request: Request, root: Node, scanner: Scanner) -> Source:
    path, dataset = DataPath(request.path, root["PATH"]), Component(root["PATH"], "dataset", _NO_CATALOG)
    common: dict[str, Any] = dict(
        dataset=dataset,
        role=Role.TRAIN,
        pipeline=Pipeline(root["pipeline"], [Step(dataset, "", decoding=Decoding("pillow"))]),
        names=None,
        nameless=True,
        scanner=scanner,
        unread=None,
        conventions=Conventions(),
        is_subset=False,
        repeats=1,
    )
    if request.kind == "folders":
        return BareFolders(**common, folder=path, extensions=None)
    if request.kind == "list":
        return BareList(**common, file=path, prefix=path)
    if request.kind == "masks":
        return BareMasks(**common, mask_folder=path)
    if request.kind == "points":
        return BarePoints(**common, infos=path, label_folder=path, dtype=request.dtype)
    return BareCoco(**common, file=path, prefix=path, filter=None, evaluated=True)


def _likely_count(source: Source, ignored: int) -> int:
    """What someone would give the model who overlooks that labels count from 1, or that masks hold 255."""
    if numbering := source.numbering():
        return len(numbering.names) or 1
    used = sorted(set(source.amounts()) - {ignored}) or [0]
    if len(used) > 1 and used == list(range(1, len(used) + 1)) and ignored != 0:
        return len(used)
    if isinstance(source, BareMasks) and len(used) > 1 and used[-1] == IGNORED:
        is_lone = used[0] >= 0 and 0 < used[-2] < IGNORED - 1
        used = used[:-1] if is_lone else used
    return max(used[-1] + 1, 1)


def _claim(source: Source, count: int) -> DatasetClaim | None:
    """Class folders settle the count, unless there are too many: those are labels out of range."""
    numbering = source.numbering()
    if not isinstance(source, BareFolders) or numbering is None or len(numbering.names) > count:
        return None
    subject = f"the dataset has {plural(len(numbering.names), 'class folder')}"
    return DatasetClaim(len(numbering.names), (source.folder.node.place(),), subject, named=False)
