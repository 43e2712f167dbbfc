"""Files that are not there, or cannot be read."""

from __future__ import annotations

import os
from typing import Iterator

from mmlint.datasets.facts import Cause, FileFault, Problem
from mmlint.experiment.paths import first_missing, likely_meant
from mmlint.experiment.run import Experiment
from mmlint.experiment.sources.base import DataPath, FileGroup, Naming, Role, Source
from mmlint.experiment.sources.classification import ListSource
from mmlint.experiment.sources.segmentation import MaskFiles, MaskSource
from mmlint.findings import Finding, Place, Severity, Skipped, Span
from mmlint.records import replace
from mmlint.rules import symptoms
from mmlint.rules.registry import Verdicts, rule
from mmlint.rules.symptoms import Signs, Symptom
from mmlint.wording import plural

_ABSENT = (Cause.MISSING, Cause.DANGLING_LINK)
_NOT_DOWNLOADED = Symptom(r"Cannot find \w+ dataset in ", "a built-in dataset has not been downloaded")
_UNDECODED = "an image cannot be decoded"
_MILD = {
    Cause.CUT_JPEG: "OpenCV decodes what is there and fills the rest with grey",
    Cause.RECENT_FORMAT: "training fails unless its OpenCV can decode that format",
    Cause.OPTIONAL_CODEC: "training fails, or sees black pictures, unless its OpenCV was built with that codec",
    Cause.BANDS_LOST: "training finishes, on grey pictures",
}
_CURES = {
    Cause.BOM: "save it as UTF-8 without BOM",
    Cause.ENCODING: "save it as UTF-8",
    Cause.LOCALE: "set PYTHONUTF8=1 for training and for mmlint; JSON can also be saved with `ensure_ascii=True`",
    Cause.SYNTAX: "correct it at this place; in JSON, look for a comment, a single quote or a trailing comma",
    Cause.CUT: "copy or download it again",
    Cause.LINK_LOOP: "remove the link",
    Cause.SAMPLE_FORMAT: "convert it to 8 or 16 bits and up to three bands, or load it with "
    "`imdecode_backend='tifffile'` and give the model as many channels",
    Cause.OPTIONAL_CODEC: "save it with LZW or Deflate compression",
    Cause.BANDS_LOST: "save it with the photometric interpretation RGB, or load it with `imdecode_backend='tifffile'`",
    Cause.TOO_LARGE: "cut it into tiles",
}


def _starting_points(run: Experiment) -> Iterator[tuple[DataPath, Problem]]:
    for source in run.sources(Source):
        yield from source.problems()
        if source.names and source.names.problem and source.names.naming is Naming.FILE:
            yield DataPath(source.names.problem.path, source.names.node), source.names.problem
    yield from (
        (file, problem)
        for file in run.demands.files
        if run.context.scanner and (problem := run.context.scanner.file_problem(file.path))
    )
    for evaluation in run.scoring.evaluations if run.context.scanner else ():
        if run.context.scanner and isinstance(coco := run.context.scanner.coco(evaluation.file.path), Problem):
            yield evaluation.file, coco


@rule(Severity.ERROR, crash=Signs({symptoms.FILE_NOT_FOUND: 1, _NOT_DOWNLOADED: 1}), at_start=True)
def missing_path(run: Experiment) -> Verdicts:
    """A file or folder that the config names does not exist.

    ## Why it matters

    Paths are relative to the directory that training starts in. A dataset joins `data_root` in front of its own
    paths, so repeating it doubles it; an evaluator's `ann_file` and a classes file are not joined. Use `--root` if
    training starts elsewhere, and `--no-data` on a machine without the data.
    """
    groups: dict[str, list[DataPath]] = {}
    for path, problem in _starting_points(run):
        if problem.cause in _ABSENT:
            groups.setdefault(first_missing(path.path), []).append(path)
    # A label list is the one dataset that never looks at its names.
    tolerated = [source.names.node.key for source in run.sources(ListSource) if source.names and source.names.tolerated]
    for missing, paths in groups.items():
        first = paths[0]
        in_root = first.root is not None and not os.path.exists(os.path.join(run.context.root, first.root.data))
        nodes = [
            node for path in paths for node in ((path.root, path.node) if in_root else (path.node, path.root)) if node
        ]
        shown = os.path.join(run.context.root, nodes[0].data) if in_root else first.path
        others = [source.dataset.node["data_root"].text for source in run.sources(Source)]
        if all(path.node.key in tolerated for path in paths):
            outcome = "mmengine takes the letters of the path for the classes"
            yield Finding(
                f"`{run.show(shown)}` does not exist",
                nodes[0].place(),
                (),
                outcome,
                "correct the path",
                severity=Severity.WARNING,
            )
            continue
        yield Finding(
            f"`{run.show(shown)}` does not exist",
            nodes[0].place("not found"),
            tuple(node.place("part of a missing path") for node in nodes[1:]),
            outcome="FileNotFoundError"
            + (f", for this and {plural(len(paths) - 1, 'other path')}" if len(paths) > 1 else ""),
            help=likely_meant(first, missing, run.context.root, list(filter(None, others)))
            or "paths are relative to where training starts; use --root to name that place, or --no-data",
        )


@rule(
    Severity.ERROR,
    crash=Signs(
        {
            Symptom(r"failed to load image|cannot identify image file|image file is truncated", _UNDECODED): 1,
            Symptom(
                r"'NoneType' object has no attribute '(?:shape|squeeze|astype)'",
                _UNDECODED,
                within=r"loading|mmcv/image",
            ): 1,
        }
    ),
)
def unreadable_file(run: Experiment) -> Verdicts:
    """An annotation file, image or mask cannot be read as the framework reads it.

    ## Why it matters

    Text files must be UTF-8, and JSON without a byte order mark. pycocotools, and old releases for their lists, use the
    system's encoding instead, such as GBK on a Chinese Windows. An image that is empty, cut short or not an image stops
    the run when its turn comes, which for a validation image is after a whole epoch. A JPEG that ends early still
    loads, and is a warning.

    OpenCV reads no TIFF of more than four bands, and float or 32-bit ones only with `color_type='unchanged'`. ZSTD,
    LZMA, LERC and WebP compression depend on how it was built, and bands that are not marked as RGB become one grey
    band. These two are warnings.
    """
    for path, problem in _starting_points(run):
        if problem.cause.unchecked:
            yield Skipped(f"`{run.show(problem.path)}`", f"it {problem.cause.value}")
        elif problem.cause not in _ABSENT:
            yield Finding(
                f"`{run.show(problem.path)}` {_describe(problem)}",
                _place(problem, path),
                (path.node.place("named here"),),
                outcome="the dataset cannot be built",
                help=_CURES.get(problem.cause),
            )
    for source, group in _file_groups(run):
        for cause, fault in group.faults.items():
            if cause.unchecked:
                yield Skipped(plural(len(fault.paths), group.noun), f"each {cause.value}")
            else:
                mild = _survival(source, cause)
                outcome = mild or f"training fails when it reaches the {group.noun}"
                cure = None if source.bare and cause is Cause.SAMPLE_FORMAT else _CURES.get(cause)
                finding = _many(run, source, group, fault, outcome, (cure or "replace or remove it") + source.caveat)
                yield replace(finding, severity=Severity.WARNING) if mild else finding


@rule(Severity.ERROR, crash=Signs({symptoms.FILE_NOT_FOUND: 3}, clue=r"loading\.py|imfrombytes"))
def missing_sample_file(run: Experiment) -> Verdicts:
    """An image, mask or XML file that the dataset lists does not exist.

    ## Why it matters

    Most datasets open a file only when its sample is drawn, so the run fails minutes or hours in. VOC datasets always
    look for `.jpg`, and a split file lists names without their suffix.
    """
    for source, group in _file_groups(run):
        for fault in group.absent.values():
            twin, everything = fault.examples[0].hint, len(fault.paths) == group.total
            if twin:
                help = f"`{run.show(twin)}` exists; " + (
                    "set the suffix that the files have, or rename them"
                    if everything
                    else "rename it, or correct the entry"
                )
            else:
                help = (
                    f"check `{group.folder.node.path}`" if everything else "restore the files, or remove their entries"
                )
            when = "when the sample is drawn" if source.role is Role.TRAIN or source.bare else run.first_scoring
            yield _many(run, source, group, fault, f"FileNotFoundError, {when}", help)


def _survival(source: Source, cause: Cause) -> str | None:
    """The outcome, if the run may get past such a file."""
    if source.bare and isinstance(source, MaskFiles) and cause is Cause.SAMPLE_FORMAT:
        return "training fails unless the loader reads it with a library such as tifffile or rasterio"
    return None if source.bare else _MILD.get(cause)  # own code loads with Pillow


def _file_groups(run: Experiment) -> Iterator[tuple[Source, FileGroup]]:
    return ((source, group) for source in run.sources(Source) for group in source.file_groups())


def _many(run: Experiment, source: Source, group: FileGroup, fault: FileFault, outcome: str, help: str) -> Finding:
    first, count, index = fault.examples[0], len(fault.paths), source.index()
    more = f", like {count - 1:,} more" + (f" of the {group.total:,}" if group.total else "") if count > 1 else ""
    return Finding(
        f"the {group.noun} `{run.show(first.path)}` {_describe(first)}{more}",
        _place(first, group.folder),
        (
            *(_place(problem, group.folder, "and this") for problem in fault.examples[1:3]),
            *([index.place("listed here")] if index else []),
            group.folder.node.place(f"{group.noun}s are read from here"),
        ),
        outcome,
        help,
        files=fault.paths if count > 1 or source.bare else (),
    )


def _describe(problem: Problem) -> str:
    looks = f" (it looks like {problem.hint})" if problem.hint and problem.cause not in _ABSENT else ""
    return problem.cause.value + looks + (f": {problem.detail}" if problem.detail else "")


def _place(problem: Problem, setting: DataPath, message: str = "") -> Place:
    return Place(message, Span(problem.path, problem.line, problem.line and (problem.column or 1)), setting.node.key)


@rule(Severity.ERROR, crash=Signs({symptoms.NO_SAMPLES: 5}))
def empty_dataset(run: Experiment) -> Verdicts:
    """A dataset has no samples, or fewer than one batch.

    ## Why it matters

    The frameworks report this as "need at least one array to concatenate" or "num_samples=0". Usual causes are a
    suffix that matches no image, a prefix one level too low, and a filter that leaves no image. With `drop_last`, a
    dataset smaller than a batch gives no batch at all.
    """
    for split in run.splits:
        empty = [source for source in split.sources if source.size() == 0 and not source.problems()]
        # mmengine builds each part of a concatenation by itself, and fails on an empty one.
        if empty and (len(empty) == len(split.sources) or empty[0].conventions.refuses_empty):
            at, help = empty[0].why_empty()
            # mmseg 0.x scores an empty validation set as nan.
            survives = (
                split.role is not Role.TRAIN and isinstance(empty[0], MaskSource) and empty[0].loads_masks is None
            )
            yield Finding(
                f"{empty[0].title} has no samples",
                at,
                tuple(
                    place
                    for place in (empty[0].dataset.place("this dataset"), *empty[0].locations())
                    if place.key != at.key
                ),
                outcome="every score is nan" if survives else "ValueError or RuntimeError, when the dataset is built",
                help=help,
                severity=Severity.WARNING if survives else Severity.ERROR,
            )
    size, loader = (run.train.size(), run.train.loader) if run.train else (None, None)
    if size and loader and loader.drop_last.on and loader.finite and size < (loader.batch_size.integer or 0):
        yield Finding(
            f"the train set has {plural(size, 'sample')}, fewer than one batch of {loader.batch_size.integer}",
            loader.batch_size.place("batch size"),
            (
                loader.drop_last.place(
                    "a short batch is dropped" + ("" if loader.drop_last.written else ", by default")
                ),
            ),
            outcome="training finishes without a single step"
            if loader.by_epoch
            else "StopIteration, at the first step",
            help="lower the batch size",
            severity=Severity.WARNING if loader.by_epoch else Severity.ERROR,
        )
