"""One folder a class, as CustomDataset and torchvision's ImageFolder read them."""

from __future__ import annotations

import os
from collections import Counter
from itertools import groupby
from typing import Iterator

from mmlint.datasets.classification.facts import ClassFolder, ClassFolders
from mmlint.datasets.facts import Names, Pack, Problem
from mmlint.datasets.scanning.folders import PICTURE_SUFFIXES, Entries, Walk, visible
from mmlint.datasets.scanning.workers import Workers

CUSTOM_DATASET_SUFFIXES = (".jpg", ".jpeg", ".png", ".ppm", ".bmp", ".pgm", ".tif")
IMAGE_FOLDER_SUFFIXES = (*CUSTOM_DATASET_SUFFIXES, ".tiff", ".webp")


def read_class_folders(
    root: str, extensions: tuple[str, ...] | None, torchvision: bool, workers: Workers
) -> ClassFolders | Problem:
    if extensions is None:
        extensions = IMAGE_FOLDER_SUFFIXES if torchvision else CUSTOM_DATASET_SUFFIXES
    suffixes = tuple(extension.lower() for extension in extensions)
    walk = Walk(root, workers)
    folders = walk.folders()
    _, top = next(folders, ("", Entries(Pack.of([]), [], [], [])))
    classes = {name: ClassFolder(name, 0, {}, ()) for name in top.folders}

    def samples() -> Iterator[Pack]:
        for done, (name, group) in enumerate(groupby(folders, lambda folder: folder[0].partition(os.sep)[0]), 1):
            classes[name], images = _read_class(name, list(group), suffixes, torchvision)
            workers.report("class folders", done, len(classes))
            yield images

    # ImageFolder also takes FIFOs and dangling links, so its listing does not prove that a file exists.
    images = Names(packs=samples(), listed_in=None if torchvision else root)
    loose = Names(sorted(name for name in visible(top.files) if name.lower().endswith(suffixes + PICTURE_SUFFIXES)))
    return walk.fatal_problem() or ClassFolders(root, tuple(classes.values()), images, loose, walk.log.faults())


def _read_class(
    name: str, folders: list[tuple[str, Entries]], suffixes: tuple[str, ...], torchvision: bool
) -> tuple[ClassFolder, Pack]:
    prefix, entries = folders[0]
    subfolders = tuple(entries.folders)
    if not (subfolders or entries.others or entries.loops) and _are_alike(entries.packed, suffixes):
        _, length, text = entries.packed
        return ClassFolder(name, length, {}, ()), Pack(prefix, length, text)
    images: list[str] = []
    skipped: Counter[str] = Counter()
    # ImageFolder sorts the folders and then the files of each; CustomDataset sorts whole paths.
    for prefix, entries in sorted(folders, key=lambda folder: folder[0][:-1]):
        files = [*entries.files, *entries.others, *entries.loops] if torchvision else visible(entries.files)
        taken = [prefix + file for file in sorted(files) if file.endswith(suffixes) or file.lower().endswith(suffixes)]
        images += taken
        if len(taken) < len(files):
            left_out = (file for file in map(str.lower, files) if not file.endswith(suffixes))
            skipped.update(file[file.rindex(".") :] for file in left_out if file.endswith(PICTURE_SUFFIXES))
    if subfolders and not torchvision:
        images.sort()
    return ClassFolder(name, len(images), dict(sorted(skipped.items())), subfolders), Pack.of(images)


def _are_alike(files: Pack, suffixes: tuple[str, ...]) -> bool:
    """All are visible and have one suffix that is taken, as in most folders. It takes no step for each."""
    text = files.text
    if not isinstance(text, str) or text[0] < "/":  # a dot sorts before the slash
        return False
    suffix = text[text.rfind(".") :]
    return suffix.lower() in suffixes and text.count(suffix + "\0") == files.length - 1
