"""Finding the file that a `_base_` entry or a `read_base` import names."""

from __future__ import annotations

import functools
import itertools
import os
from typing import Callable, Iterator, Sequence

from mmlint.config.problems import LoadProblem, Unreadable
from mmlint.findings import Span
from mmlint.records import dataclass
from mmlint.wording import did_you_mean, near_matches

CONFIG_SUFFIXES = (".py", ".json", ".yaml", ".yml")
OPENMMLAB_PACKAGES = """mmcls mmdet mmdet3d mmseg mmaction mmtrack mmpose mmedit mmocr mmgen mmfewshot mmrazor
mmflow mmhuman3d mmrotate mmselfsup mmyolo mmpretrain mmagic""".split()
_MOST_FOLDERS_SEARCHED = 1000


class PackageAbsent(Exception):
    """Names the package of a base that mmlint cannot see. The training environment may well have it."""


@dataclass(frozen=True)
class BaseFinder:
    package_dir: Callable[[str], str | None] = lambda name: None
    packages_complete: bool = False
    """`package_dir` looks in the training environment, so a package that it lacks is really missing."""
    search_path: Sequence[str] = ()
    is_file: Callable[[str], bool] = os.path.isfile
    suggests: bool = True
    """Search the folders around for what a missing base may have meant."""

    def find(self, name: str, span: Span, *, allow_packages: bool) -> tuple[str, str | None]:
        """The file, and the package that it comes from."""
        package, separator, relative = name.partition("::")
        if not separator:
            return self._file(os.path.dirname(span.path), name, span), None
        if not allow_packages:
            raise _missing(span, f"mmcv 1.x cannot inherit from `{package}::`", "write the path of the file")
        if package not in OPENMMLAB_PACKAGES:
            help = did_you_mean(near_matches(package, OPENMMLAB_PACKAGES))
            raise _missing(span, f"mmengine cannot inherit from a package named `{package}`", help)
        folder = self._package(package, span)
        installed = os.path.join(folder, ".mim", "configs")
        configs = installed if os.path.isdir(installed) else os.path.join(os.path.dirname(folder), "configs")
        return self._file(configs, relative, span, f"{package}::"), package

    def find_module(self, module: str, level: int, span: Span) -> str:
        parts = module.split(".")
        if level:
            return self._file(os.path.dirname(span.path), "../" * (level - 1) + "/".join(parts) + ".py", span)
        if len(parts) == 1:
            raise _missing(span, f"`{module}` cannot be a base without a dot", f"write `from .{module} import ...`")
        return self._file(self._package(parts[0], span), "/".join(parts[1:]) + ".py", span)

    def _package(self, package: str, span: Span) -> str:
        if folder := self.package_dir(package):
            return folder
        if self.packages_complete:
            raise _missing(span, f"the base lies in `{package}`, which is not installed", f"install `{package}`")
        raise PackageAbsent(package)

    def _file(self, folder: str, name: str, span: Span, prefix: str = "") -> str:
        name = name.replace("\0", "")
        path = _joined(folder, name)
        if path.endswith(CONFIG_SUFFIXES) and self.is_file(path):
            return path
        tails = ["/".join(parts) for parts in _tails([part for part in name.split("/") if part.strip(".")])]
        for candidate in (path, *(os.path.join(extra, tail) for tail in tails for extra in self.search_path)):
            if self.is_file(candidate):
                if not candidate.endswith(CONFIG_SUFFIXES):
                    raise _missing(span, f"`{name}` is not a .py, .json, .yaml or .yml file", None)
                return os.path.abspath(candidate)
        portable = os.path.abspath(os.path.join(folder, name.replace("\\", "/")))
        if self.is_file(portable):
            message = f"`{name}` is found on Windows only"
            raise _missing(span, message, "write `/` for `\\`")
        matches = _nearest(portable, folder) if self.suggests else ()
        nearest = [prefix + _as_written(match, folder) for match in matches]
        help = did_you_mean(nearest) or "the path is relative to this file; --base-path adds places to look"
        raise _missing(span, f"the base `{prefix}{name}` does not exist", help)


@functools.lru_cache(maxsize=256)  # the configs of a folder name the same few bases
def _joined(folder: str, name: str) -> str:
    return os.path.abspath(os.path.join(folder, name))


def _missing(span: Span, message: str, help: str | None) -> Unreadable:
    return Unreadable(LoadProblem.MISSING_BASE.at(span, message, help, key=("_base_",)))


def _tails(parts: list[str]) -> Iterator[list[str]]:
    return (parts[start:] for start in range(len(parts)))


def _as_written(path: str, folder: str) -> str:
    same_drive = os.path.splitdrive(path)[0].lower() == os.path.splitdrive(folder)[0].lower()
    return (os.path.relpath(path, folder) if same_drive else path).replace(os.sep, "/")


def _nearest(wanted: str, folder: str) -> Sequence[str]:
    """A similar name in the wanted folder, or else the same or a similar name in the tree around the config."""
    parent, name = os.path.split(wanted)
    if os.path.isdir(parent) and (similar := near_matches(name, _configs_in(os.listdir(parent)))):
        beside = [os.path.join(parent, similar[0])]
    else:
        beside = []
    found: dict[str, str] = {}
    for top in (folder, os.path.dirname(folder), os.path.dirname(os.path.dirname(folder))):
        for current, folders, files in itertools.islice(os.walk(top), _MOST_FOLDERS_SEARCHED):
            folders[:] = sorted(entry for entry in folders if not entry.startswith(".") and entry != "data")
            for file in _configs_in(files):
                found.setdefault(file, os.path.join(current, file))
        if name in found:
            return [found[name]]
        if os.path.basename(top) == "configs" or os.path.exists(os.path.join(top, ".git")):
            break
    return beside or [found[match] for match in near_matches(name, found)[:1]]


def _configs_in(names: Sequence[str]) -> list[str]:
    return [name for name in names if name.endswith(CONFIG_SUFFIXES)]
