"""The experiment for data without a config: one dataset, and a model that has a plain cross-entropy loss."""

from __future__ import annotations

import os
from typing import Any, Sequence

from mmlint.config import Config, Node
from mmlint.config.values import lift
from mmlint.datasets.facts import Cause
from mmlint.datasets.images.facts import Decoding
from mmlint.datasets.scanner import Scanner
from mmlint.engine import UsageError
from mmlint.experiment.components import Component
from mmlint.experiment.context import Context, Vocabulary
from mmlint.experiment.labels import DatasetClaim, Head, LabelSpace
from mmlint.experiment.pipeline import Pipeline, Step
from mmlint.experiment.run import Experiment
from mmlint.experiment.sources.bare import BareCoco, BareFolders, BareList, BareMasks, BarePairs, BarePoints, role_of
from mmlint.experiment.sources.base import Conventions, DataPath, Role, Source
from mmlint.experiment.sources.segmentation import IGNORED
from mmlint.experiment.splits import DataLoader, Split
from mmlint.findings import COMMAND_LINE, Skipped, Span
from mmlint.records import NamedTuple
from mmlint.report.text import relative
from mmlint.survey.layouts import segmentation_layout
from mmlint.wording import listing, plural

TITLES = {
    "folders": "class folders",
    "list": "a label list",
    "masks": "masks",
    "segmentation": "images with masks",
    "coco": "a COCO file",
    "points": "point labels",
}
ARGUMENTS = Span(COMMAND_LINE)
"""Where the settings of such an experiment stand."""

_NO_CATALOG: Any = None  # no component has a `type` to look up
_NO_WORDS = Vocabulary(frozenset(), {}, lambda *_: False, frozenset(), lambda *_: None, lambda _: None)


class Request(NamedTuple):
    path: str
    """Absolute."""
    kind: str
    num_classes: int | None = None
    ignore_index: int = -100
    dtype: str = "int64"
    """Of the values in raw point label files."""
    label_column: str | None = None


def describe(request: Request, scanner: Scanner) -> Experiment:
    root = Node(lift({"PATH": request.path, "model": {}, "--ignore-index": request.ignore_index}, ARGUMENTS))
    sources, unset = _sources(request, root, scanner), root["loader"]
    loader = DataLoader(unset, unset, unset, unset, unset, True, True, None)
    (train, *others), source = (Split(source.role, loader, [source]) for source in sources), sources[0]
    count = request.num_classes or _likely_count(sources, request.ignore_index)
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
    if isinstance(source, BarePairs) and (unread := _other_splits(sources)):
        skipped.append(Skipped(listing(f"`{relative(path)}`" for path in unread), "only train and val are read"))
    if head.guessed and source.amounts():
        skipped.append(Skipped("labels against the class count", "--num-classes is not given"))
    return Experiment(
        Config(request.path, 0, root),
        Context(request.kind, TITLES[request.kind], os.getcwd(), _NO_CATALOG, scanner, _NO_WORDS),
        train=train,
        val=next(iter(others), None),
        spaces=[LabelSpace([head], _claim(source, count), train)],
        skipped=skipped,
    )


def _sources(request: Request, root: Node, scanner: Scanner) -> list[Source]:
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
    if request.kind == "segmentation":
        layout = segmentation_layout(request.path, scanner)
        if not layout:
            raise UsageError(
                f"`{relative(request.path)}` has no folders like `images` and `masks`; name the masks' folder"
            )
        return [
            BarePairs(
                **{**common, "role": role},
                mask_folder=path._replace(path=masks),
                image_folder=path._replace(path=images),
            )
            for role, (images, masks) in layout.items()
        ]
    if request.kind == "folders":
        return [BareFolders(**common, folder=path, extensions=None)]
    if request.kind == "list":
        return [_label_list(BareList(**common, file=path, prefix=path, column=request.label_column))]
    if request.kind == "masks":
        return [BareMasks(**common, mask_folder=path)]
    if request.kind == "points":
        return [BarePoints(**common, infos=path, label_folder=path, dtype=request.dtype)]
    return [BareCoco(**common, file=path, prefix=path, filter=None, evaluated=True)]


def _label_list(source: BareList) -> BareList:
    for _, problem in source.problems():
        if problem.cause is Cause.WHICH_COLUMN:
            which = f"which column of `{relative(problem.path)}` holds the labels? {problem.detail}"
            raise UsageError(f"{which}; say it with --label-column")
    return source


def _other_splits(sources: Sequence[Source]) -> list[str]:
    """Such as `test`, beside the folders that are read."""
    read = [source.mask_folder.path for source in sources if isinstance(source, BarePairs)]
    splits = [next((p for p in (path, os.path.dirname(path)) if role_of(os.path.basename(p))), None) for path in read]
    beside = (os.path.join(os.path.dirname(splits[0] or ""), name) for name in ("test", "testing") if splits[0])
    return [path for path in beside if os.path.isdir(path)]


def _likely_count(sources: Sequence[Source], ignored: int) -> int:
    """What someone would give the model who overlooks that labels count from 1, or that masks hold 255."""
    source = sources[0]
    if numbering := source.numbering():
        return len(numbering.names) or 1
    used = sorted({label for part in sources for label in part.amounts()} - {ignored}) or [0]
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
