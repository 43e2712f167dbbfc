"""Class folders, as torchvision's ImageFolder reads them."""

from __future__ import annotations

import os
from dataclasses import replace
from typing import Sequence

from mmlint.datasets.classification.facts import ClassFolder, ClassFolders
from mmlint.datasets.facts import Cause, Problem
from mmlint.datasets.scanner import Scanner
from mmlint.findings import Finding, Place, Severity
from mmlint.report.text import relative
from mmlint.rules.data.folders import SPLIT_NAMES, is_stray
from mmlint.survey.files import add_empty, add_faults, add_problem
from mmlint.survey.ranges import out_of_range, stray_labels
from mmlint.survey.request import Reading, Request, file_place
from mmlint.wording import listing, plural, quoted

_OPENCV_ONLY = (Cause.FOREIGN_FORMAT, Cause.RECENT_FORMAT)
"""ImageFolder loads with Pillow, which knows more formats."""
_EMPTY_CRASH = "FileNotFoundError: Found no valid file for the classes {names}"


def read_folders(request: Request, scanner: Scanner) -> Reading:
    reading, scan = Reading("image"), scanner.class_folders(request.path, torchvision=True)
    if isinstance(scan, Problem):
        add_problem(reading, scan)
        return reading
    add_faults(reading, "folder", scan.faults)
    if not scan.images:
        add_empty(reading, scan.root, _why_empty(scan))
        return reading
    reading.names = [folder.name for folder in scan.classes]
    reading.amounts = {label: folder.images for label, folder in enumerate(scan.classes)}
    reading.covered.append(plural(len(scan.classes), "class folder"))
    _check_level(reading, scan)
    _check_strays(reading, scan)
    _check_empty(reading, scan)
    _check_count(reading, scan, request)
    _check_left_out(reading, scan)
    _check_images(reading, scan, scanner)
    return reading


def _place(scan: ClassFolders, folder: ClassFolder, message: str = "") -> Place:
    return file_place(os.path.join(scan.root, folder.name), message)


def _others(scan: ClassFolders, folders: Sequence[ClassFolder]) -> tuple[Place, ...]:
    return tuple(_place(scan, folder, "and this") for folder in folders[1:4])


def _why_empty(scan: ClassFolders) -> str:
    if scan.loose_images:
        return "it holds images, not class folders: name the folder above it, or say --kind masks"
    skipped = sorted({suffix for folder in scan.classes for suffix in folder.skipped})
    return f"ImageFolder does not take {quoted(skipped)}" if skipped else "it needs one folder of images for each class"


def _check_level(reading: Reading, scan: ClassFolders) -> None:
    filled = [folder for folder in scan.classes if folder.images and not is_stray(folder)]
    nested = [folder for folder in filled if len(folder.subfolders) > 1]
    splits = [folder for folder in nested if folder.name.lower() in SPLIT_NAMES]
    candidates = splits or (nested if len(filled) == 1 else [])
    if not candidates:
        return
    best = next((folder for folder in candidates if folder.name.lower().startswith("train")), candidates[0])
    finding = Finding(
        f"the classes are the folders {quoted(reading.names)}",
        file_place(scan.root, "one level too high"),
        (_place(scan, best, f"holds {quoted(best.subfolders)}"),),
        outcome="the model learns these folders instead of the classes inside them",
        help=f"point the dataset at `{relative(_place(scan, best).span.path)}`",
    )
    reading.add("prefix-too-high", finding)


def _check_strays(reading: Reading, scan: ClassFolders) -> None:
    strays = [folder for folder in scan.classes if is_stray(folder)]
    if not strays:
        return
    empty = [folder.name for folder in strays if not folder.images]
    finding = Finding(
        f"the folder `{strays[0].name}` counts as class {scan.classes.index(strays[0])}",
        _place(scan, strays[0]),
        _others(scan, strays),
        outcome=_EMPTY_CRASH.format(names=listing(empty)) if empty else "the labels after it move up by one",
        help="delete it",
    )
    reading.add("stray-class-folder", finding, Severity.ERROR if empty else Severity.WARNING)


def _check_empty(reading: Reading, scan: ClassFolders) -> None:
    empty = [folder for folder in scan.classes if not folder.images and not is_stray(folder)]
    # A folder that cannot be listed only looks empty.
    if not empty or scan.faults:
        return
    skipped = empty[0].skipped
    finding = Finding(
        f"there is no image of class {quoted(folder.name for folder in empty)}",
        _place(scan, empty[0], f"{plural(sum(skipped.values()), 'file')} skipped for the suffix" if skipped else ""),
        _others(scan, empty),
        outcome=_EMPTY_CRASH.format(names=listing(folder.name for folder in empty)),
        help=f"convert the {quoted(skipped)} files" if skipped else "add images, or move the folder elsewhere",
    )
    reading.add("class-without-samples", finding, Severity.ERROR)


def _check_count(reading: Reading, scan: ClassFolders, request: Request) -> None:
    folders = plural(len(scan.classes), "class folder")
    if strays := stray_labels(reading, request):
        beyond = [scan.classes[label] for label in strays]
        at = _place(scan, beyond[0], f"label {strays[0]}, in {plural(beyond[0].images, 'image')}")
        help = f"give the model {len(scan.classes)} outputs, or move the folders that are no classes"
        finding = out_of_range(f"{folders} give the label", strays, request, at, help)
        reading.add("label-out-of-range", replace(finding, related=_others(scan, beyond)))
    elif request.num_classes is not None and request.num_classes > len(scan.classes):
        finding = Finding(
            f"the model has {plural(request.num_classes, 'class')} but the dataset has {folders}",
            file_place(scan.root),
            outcome="training finishes, with outputs that stand for no class",
            help=f"give the model {plural(len(scan.classes), 'output')}",
        )
        reading.add("head-num-classes", finding, Severity.WARNING)


def _check_left_out(reading: Reading, scan: ClassFolders) -> None:
    outcome = "training finishes without them"
    if partial := [folder for folder in scan.classes if folder.images and folder.skipped]:
        count = sum(sum(folder.skipped.values()) for folder in partial)
        suffixes = sorted({suffix for folder in partial for suffix in folder.skipped})
        message = f"ImageFolder leaves out {plural(count, 'image')} for the suffix {quoted(suffixes)}"
        at = _place(scan, partial[0])
        reading.add("images-left-out", Finding(message, at, _others(scan, partial), outcome, "convert them"))
    if scan.loose_images:
        paths = [os.path.join(scan.root, name) for name in scan.loose_images]
        message = f"ImageFolder leaves out {plural(len(paths), 'image')} beside the class folders"
        finding = Finding(message, file_place(paths[0]), (), outcome, "move each into its class's folder", files=paths)
        reading.add("images-left-out", finding)


def _check_images(reading: Reading, scan: ClassFolders, scanner: Scanner) -> None:
    images = scanner.images(scan.root, scan.images)
    add_faults(reading, "image", images.absent)
    add_faults(reading, "image", {cause: fault for cause, fault in images.faults.items() if cause not in _OPENCV_ONLY})
    depth = f" ({images.probed:,} by header)" if images.probed < images.total else ""
    depth = f" ({images.decoded:,} decoded)" if images.decoded else depth
    reading.covered.append(plural(images.total, "image") + depth)
