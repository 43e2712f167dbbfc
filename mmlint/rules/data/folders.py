"""Class folders, whose sorted names are the labels."""

from __future__ import annotations

import re
from typing import Iterator, Sequence

from mmlint.datasets.classification.facts import ClassFolder, ClassFolders
from mmlint.experiment.labels import LabelSpace
from mmlint.experiment.run import Experiment
from mmlint.experiment.sources.base import Naming, Source
from mmlint.experiment.sources.classification import FolderSource
from mmlint.findings import Finding, Place, Severity
from mmlint.records import replace
from mmlint.rules import symptoms
from mmlint.rules.registry import Verdicts, rule
from mmlint.rules.symptoms import Signs
from mmlint.wording import listing, plural, quoted

_SPLIT_NAMES = frozenset("train training val valid validation test testing eval trainval dev".split())
_COPY = (
    r"(?i)Copy of (.+)"
    r"|(.+?)(?: - (?:Copy|Kopie|Copie|Copia|副本|コピー|복사본|копия)| copy| \(copy\)| ?的副本)(?: \d+| \(\d+\))?"
    r"|(.+?) ?\(\d\)"
)
"""What the file managers of Windows, macOS and Linux call a duplicate."""
_COUNTING = (
    *("folder-count-mismatch", "head-num-classes", "splits-number-classes-differently"),
    *("label-out-of-range", "class-without-samples", "class-list-length-mismatch"),
)


def scanned_folders(run: Experiment) -> Iterator[tuple[FolderSource, ClassFolders]]:
    return (
        (source, source.folders) for source in run.sources(FolderSource) if source.folders and source.folders.images
    )


def _is_stray(folder: ClassFolder, scan: ClassFolders) -> bool:
    if folder.name.startswith((".", "__", "@", "$")) or folder.name in ("lost+found", "System Volume Information"):
        return True
    copied = None if folder.name.isascii() and folder.name.isidentifier() else re.fullmatch(_COPY, folder.name)
    return copied is not None and any(other.name in copied.groups() for other in scan.classes)


def _refusal(source: FolderSource, folders: Sequence[ClassFolder]) -> str | None:
    """torchvision's ImageFolder fails on an empty class."""
    empty = [folder.name for folder in folders if source.bare and not folder.images]
    return f"FileNotFoundError: Found no valid file for the classes {listing(empty)}" if empty else None


@rule(
    Severity.WARNING,
    causes=_COUNTING,
    crash=Signs({symptoms.FOLDER_COUNT: 4, symptoms.LOSS_TARGET: 4}, packages=symptoms.CLASSIFIERS),
)
def stray_class_folder(run: Experiment) -> Verdicts:
    """A folder that some tool left behind counts as a class.

    ## Why it matters

    Every direct sub-folder is a class, hidden and empty ones too. `.ipynb_checkpoints` or `__MACOSX` sorts early and
    moves every later label up by one: past the head's last output in training, or silently in validation. So does
    a duplicate such as `dog - Copy` beside `dog`.
    """
    for source, scan in scanned_folders(run):
        strays = [folder for folder in scan.classes if _is_stray(folder, scan)]
        if not strays or set(source.class_names or ()) >= {folder.name for folder in strays}:
            continue
        label = scan.classes.index(strays[0])
        shifted = any(folder.images for folder in scan.classes[label:])
        outcome = "the labels after it move up by one" if shifted else "no label moves, as it sorts last"
        crash = _refusal(source, strays)
        yield Finding(
            f"the folder `{strays[0].name}` counts as class {label} of {source.title}",
            source.place_of(strays[0]),
            (
                *(source.place_of(folder, "and this") for folder in strays[1:]),
                source.folder.node.place("read from here"),
            ),
            outcome=crash or outcome,
            help="move it out of the dataset",
            explains=(source.folder.node.key,),
            severity=Severity.ERROR if crash else Severity.WARNING if shifted else Severity.NOTE,
        )


@rule(
    Severity.WARNING,
    causes=(*_COUNTING, "class-order-mismatch"),
    crash=Signs({symptoms.FOLDER_COUNT: 3, symptoms.LOSS_TARGET: 3}, packages=symptoms.CLASSIFIERS),
)
def prefix_too_high(run: Experiment) -> Verdicts:
    """A dataset points one level above its class folders.

    ## Why it matters

    Images are found at any depth, so `train` and `val` silently become the classes, and the model learns to tell
    the splits apart. With more folders than outputs the run fails instead.
    """
    for source, scan in scanned_folders(run):
        folders = [folder for folder in scan.classes if not _is_stray(folder, scan)]
        nested = [folder for folder in folders if len(folder.subfolders) > 1]
        splits = [folder for folder in nested if folder.name.lower() in _SPLIT_NAMES]
        named = [folder for folder in nested if set(source.class_names or "?") <= set(folder.subfolders)]
        lone = nested if len([folder for folder in folders if folder.images]) == 1 else []
        if candidates := splits or named or lone:
            best = next(
                (folder for folder in candidates if folder.name.lower().startswith(source.role.value)), candidates[0]
            )
            yield Finding(
                f"the classes of {source.title} are the folders {quoted(folder.name for folder in scan.classes)}",
                source.folder.node.place("one level too high"),
                (source.place_of(best, f"holds {quoted(best.subfolders)}"),),
                outcome="the model learns these folders instead of the classes inside them",
                help=f"point it at `{run.show(source.place_of(best).span.path)}`",
                explains=(source.folder.node.key,),
            )


@rule(
    Severity.ERROR,
    causes=(
        "head-num-classes",
        "class-list-length-mismatch",
        "label-out-of-range",
        "splits-number-classes-differently",
        "class-without-samples",
    ),
    crash=Signs({symptoms.FOLDER_COUNT: 1}),
)
def folder_count_mismatch(run: Experiment) -> Verdicts:
    """The number of class folders differs from the number of class names.

    ## Why it matters

    The dataset asserts that the two are equal. `ImageNet` brings 1,000 names of its own, so on your own folders it
    needs `classes`, or the type `CustomDataset`.
    """
    reported = set()
    for source, scan in scanned_folders(run):
        names = source.class_names if source.conventions.counts_folders else None
        folders = [folder.name for folder in scan.classes]
        if names is None or source.names is None or len(names) == len(folders) or tuple(folders) in reported:
            continue
        reported.add(tuple(folders))
        unnamed, absent = (
            [name for name in folders if name not in names],
            [name for name in names if name not in folders],
        )
        if source.names.naming is Naming.BUILT_IN:
            help = f"give the dataset your own `classes`, or use `type='{source.conventions.plain_type}'`"
        elif bool(unnamed) != bool(absent):
            help = f"no class is named for {quoted(unnamed)}" if unnamed else f"there is no folder for {quoted(absent)}"
        else:
            help = f"give one name for each of the folders {quoted(folders)}"
        odd = [source.place_of(folder, "not named") for folder in scan.classes if folder.name in unnamed and not absent]
        at, *related = source.names.places(plural(len(names), "name"))
        yield Finding(
            f"the {source.role.value} set has {plural(len(folders), 'class folder')} "
            f"but {plural(len(names), 'class name')}",
            at,
            (*related, source.folder.place(plural(len(folders), "folder")), *odd[:3]),
            outcome=f"AssertionError: The number of subfolders ({len(folders)}) doesn't match the number of classes",
            help=help,
            explains=(source.names.node.key, source.folder.node.key),
        )


@rule(Severity.WARNING)
def class_without_samples(run: Experiment) -> Verdicts:
    """A class of a classifier has no training sample.

    ## Why it matters

    The class keeps its label and is never learnt. A common cause is a suffix that the folder scan skips: `.webp`,
    `.tiff` and `.gif` are not among the default `extensions`. torchvision's `ImageFolder` refuses an empty class
    folder, which is an error.
    """
    refused = list(_refused_folders(run))
    yield from refused
    for space in () if refused else run.spaces:
        if space.train and space.heads and (unused := _unused_labels(space, space.train.sources)):
            yield _unused_classes(space.train.sources[0], unused, space.heads[0].place())


def _refused_folders(run: Experiment) -> Iterator[Finding]:
    for source, scan in scanned_folders(run):
        empty = {
            label: folder
            for label, folder in enumerate(scan.classes)
            if not folder.images and not _is_stray(folder, scan)
        }
        # A folder that cannot be listed only looks empty.
        if not scan.faults and (crash := _refusal(source, list(empty.values()))):
            finding = _unused_classes(source, list(empty), source.dataset.place())
            # Without keys it is nobody's consequence: it fails whatever else is mended.
            yield replace(finding, at=finding.at._replace(key=None), related=(), outcome=crash, severity=Severity.ERROR)


def _unused_labels(space: LabelSpace, sources: Sequence[Source]) -> list[int]:
    count = space.settled
    if not count or count > 100_000 or not all(source.should_show_every_class for source in sources):
        return []
    head = space.heads[0]
    used = {label for label in space.labels or () if not head.ignores(label)}
    # Labels out of range are another rule's finding.
    if head.guessed or not used or max(used) >= count or (min(used) < 0 and head.crashes_on(min(used))):
        return []
    return [label for label in range(count) if label not in used and not head.ignores(label)]


def _unused_classes(source: Source, unused: list[int], head: Place) -> Finding:
    numbering = source.numbering()
    names = source.class_names or (numbering.names if numbering else ())
    index = source.index()
    at = index.place() if index else source.dataset.place()
    help = "add samples, or remove the class" + ("; labels count from 0" if index and unused == [0] else "")
    if isinstance(source, FolderSource) and source.folders and unused[0] < len(source.folders.classes):
        folder = source.folders.classes[unused[0]]
        at = source.place_of(folder)
        if folder.skipped:
            at = source.place_of(folder, f"{plural(sum(folder.skipped.values()), 'file')} skipped for the suffix")
            help = source.how_to_read(folder.skipped)
    return Finding(
        f"{source.title} has no sample of class {quoted(names[n] if n < len(names) else n for n in unused)}",
        at,
        (head, *source.locations()),
        outcome=f"training finishes, and {plural(len(unused), 'class')} can never be predicted",
        help=help,
    )
