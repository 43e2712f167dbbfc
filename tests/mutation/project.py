"""A user's project held in memory, so that mutating it is a pure function."""

from __future__ import annotations

import hashlib
import random
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Callable, Iterable, Mapping, NamedTuple, TypeVar

from tests.mmlab.installation import MMLab

T = TypeVar("T")

# mmcv 1.x has no `package::` bases, so its seeds inherit through a link of this name.
OFFICIAL_LINK = "official"
TRAINED = "trained.pth"


@dataclass(frozen=True)
class Project:
    framework: str
    files: Mapping[str, bytes]
    """By relative POSIX path. A path that ends in a slash is an empty folder."""
    config: str = "config.py"
    options: tuple[str, ...] = ()
    """The values of --cfg-options."""
    flags: tuple[str, ...] = ()
    """Further options of the script."""
    trained_by: Project | None = None
    """The project whose last checkpoint lies in this one, as TRAINED."""
    tested: bool = False
    """It is given to tools/test.py with that checkpoint."""

    @property
    def args(self) -> list[str]:
        return [*self.flags, *(["--cfg-options", *self.options] if self.options else [])]

    @property
    def digest(self) -> str:
        content = (self.framework, self.config, self.options, sorted(self.files.items()))
        late = (self.flags, self.trained_by and self.trained_by.digest, self.tested)
        return hashlib.sha256(repr(content + late * any(late)).encode()).hexdigest()

    def with_files(self, changed: Mapping[str, bytes]) -> Project:
        return replace(self, files={**self.files, **changed})

    def without_files(self, paths: Iterable[str]) -> Project:
        gone = set(paths)
        return replace(self, files={path: content for path, content in self.files.items() if path not in gone})

    def write(self, folder: Path, mmlab: MMLab) -> None:
        for path, content in self.files.items():
            target = folder / path
            if path.endswith("/"):
                target.mkdir(parents=True, exist_ok=True)
            else:
                target.parent.mkdir(parents=True, exist_ok=True)
                target.write_bytes(content)
        if any(f"{OFFICIAL_LINK}/".encode() in content for content in self.files.values()):
            (folder / OFFICIAL_LINK).symlink_to(mmlab.official_configs(self.framework))


def read_files(folder: Path, relative_to: Path) -> dict[str, bytes]:
    files = {}
    for path in sorted(folder.rglob("*")):
        name = path.relative_to(relative_to).as_posix()
        if path.is_file():
            files[name] = path.read_bytes()
        elif not any(path.iterdir()):
            files[f"{name}/"] = b""
    return files


@dataclass(frozen=True)
class Seed:
    """A project that trains."""

    name: str
    project: Project
    merged: dict[str, Any]
    """Its config as the framework loads it."""
    tutorials: tuple[dict[str, Any], ...] = ()
    """Other configs for the same task, of either generation, that a user might paste from."""


class Change(NamedTuple):
    description: str
    project: Project


Operator = Callable[[Seed, random.Random], Change]


class NotApplicable(Exception):
    """The seed has nothing that this operator can change."""


def pick(rng: random.Random, candidates: Iterable[T]) -> T:
    choices = list(candidates)
    if not choices:
        raise NotApplicable
    return rng.choice(choices)


def pick_evenly(rng: random.Random, candidates: Iterable[T], group: Callable[[T], str]) -> T:
    """Pick a group first, so that a palette's nine numbers weigh no more than one batch size."""
    choices = list(candidates)
    chosen = pick(rng, sorted({group(choice) for choice in choices}))
    return pick(rng, (choice for choice in choices if group(choice) == chosen))
