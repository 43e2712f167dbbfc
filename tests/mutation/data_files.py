"""Tells a seed's data files apart by their looks, as a user browsing the folder would."""

from __future__ import annotations

import io
import posixpath
import random
import re

from PIL import Image

from tests.mutation.project import Change, Seed, pick_evenly

IMAGES = (".jpg", ".jpeg", ".png", ".bmp", ".tif")
LISTS = (".txt",)
ANNOTATIONS = (".json", ".xml")
MASK_NAME = re.compile(r"mask|label|ann|gt", re.IGNORECASE)


def data_files(seed: Seed, suffixes: tuple[str, ...]) -> list[str]:
    """Lists and JSON files count only if the config names them: changing the others proves nothing."""
    config_text = repr(seed.merged)
    return [
        path
        for path in sorted(seed.project.files)
        if path.endswith(suffixes) and (not path.endswith((".txt", ".json")) or posixpath.basename(path) in config_text)
    ]


def masks(seed: Seed) -> list[str]:
    is_segmentation = seed.project.framework.startswith("mmseg")
    return [path for path in data_files(seed, (".png",)) if is_segmentation and MASK_NAME.search(path)]


def pick_file(rng: random.Random, paths: list[str]) -> str:
    """One annotation file weighs as much as a folder of images."""
    return pick_evenly(rng, paths, posixpath.dirname)


def one_or_all(rng: random.Random, paths: list[str]) -> list[str]:
    """A slip touches one file; a wrong export touches the whole folder."""
    chosen = pick_file(rng, paths)
    return rng.choice([[chosen], [path for path in paths if posixpath.dirname(path) == posixpath.dirname(chosen)]])


def describe(paths: list[str]) -> str:
    return paths[0] if len(paths) == 1 else f"{posixpath.dirname(paths[0])}/*"


def rewritten(seed: Seed, files: dict[str, bytes], how: str) -> Change:
    return Change(f"{describe(list(files))}: {how}", seed.project.with_files(files))


def moved(seed: Seed, new_paths: dict[str, str], description: str) -> Change:
    files = {new: seed.project.files[old] for old, new in new_paths.items()}
    return Change(description, seed.project.without_files(new_paths).with_files(files))


def open_image(seed: Seed, path: str) -> Image.Image:
    return Image.open(io.BytesIO(seed.project.files[path]))


def encoded(image: Image.Image, image_format: str) -> bytes:
    buffer = io.BytesIO()
    image.save(buffer, image_format)
    return buffer.getvalue()
