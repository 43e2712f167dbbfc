"""Rewrites the snapshots from the frameworks under $MMLAB_HOME: `python -m mmlint.catalog.regenerate`.

With `--history` it rewrites the fingerprints of all releases instead, and has pip fetch those that are not there yet.
"""

from __future__ import annotations

import argparse
import os
import re
import sys
from pathlib import Path
from typing import Mapping

from mmlint.cache import Cache
from mmlint.catalog.environment import Environment
from mmlint.catalog.history.fingerprints import read_members
from mmlint.catalog.history.published import PACKAGES, dump_history, history_path
from mmlint.catalog.history.releases import published_releases
from mmlint.catalog.interpreter import read_source
from mmlint.catalog.package import Package, checksums
from mmlint.catalog.snapshot import PARTIAL, PINNED, dump_snapshot, snapshot_path
from mmlint.catalog.summary import empty_summary, summarise

# Releases that are only unpacked, because they cannot share an environment with the others.
_UNPACKED = {
    ("mmrotate", 1): "mmrotate-0.3.4",
    ("mmcls", 2): "mmcls-1.0.0rc6",
    ("mmyolo", 2): "mmyolo-0.6.0",
    ("mmdet3d", 2): "mmdet3d-1.4.0",
}
_REACHED_BY_CONFIGS = re.compile(
    r"torch(\.utils|\.utils\.data(\.dataset|\.sampler|\.distributed)?|\.optim(\.[a-z]\w*)?|\.nn|\.nn\.modules)?"
    r"|torch\.nn\.modules\.(module|container|activation|batchnorm|instancenorm|normalization|conv|linear|padding"
    r"|upsampling|pooling|dropout)"
    r"|torchvision(\.transforms(\.transforms|\.autoaugment)?)?"
)


def build_snapshot(home: Path, name: str, generation: int) -> bytes:
    if unpacked := _UNPACKED.get((name, generation)):
        folder = home / "zoo" / unpacked / name
    else:
        folder = next(home.glob(f"gen{generation}/lib/python*/site-packages/{name}"), home / name)
    if not folder.is_dir():
        raise FileNotFoundError(f"generation {generation} of {name} is not under {home}; set MMLAB_HOME")
    package = Package(name, str(folder), None, Cache())
    files = package.files()
    if name in PARTIAL:
        files = {module: path for module, path in files.items() if _REACHED_BY_CONFIGS.fullmatch(module)}
    modules = {}
    for module, digest in checksums(files).items():
        outline = package.outline(module)
        if outline is None:
            raise SyntaxError(f"{files[module]} cannot be parsed")
        modules[module] = (digest, outline)
    summary = empty_summary() if name in PARTIAL else summarise(name, files, package.outline)
    release = re.sub(r"(a0|\.post\d+)?(\+.*)?$", "", Environment(str(folder.parent)).version(name) or "")
    return dump_snapshot(f"{name} {release}", summary, modules)


def build_history(name: str, releases: Mapping[str, Path]) -> bytes:
    """`releases` has the package's folder for each version."""
    sources = {
        (module, read_source(path) or b"")
        for folder in releases.values()
        for module, path in Package(name, str(folder), None, Cache()).files().items()
    }
    return dump_history(releases, ((module, read_members(source)) for module, source in sources))


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m mmlint.catalog.regenerate", description=__doc__)
    parser.add_argument("--history", action="store_true")
    home = Path(os.environ.get("MMLAB_HOME") or "~/.cache/mmlab").expanduser()
    try:
        if parser.parse_args().history:
            for name in PACKAGES:
                releases = {release.version: release.source(home) for release in published_releases(name)}
                _replace(Path(history_path(name)), build_history(name, releases))
        else:
            for generation, names in PINNED.items():
                for name in names:
                    _replace(Path(snapshot_path(name, generation)), build_snapshot(home, name, generation))
    except OSError as error:
        sys.exit(str(error))


def _replace(path: Path, content: bytes) -> None:
    """A linter that is running must never see half a file."""
    path.with_suffix(".new").write_bytes(content)
    path.with_suffix(".new").replace(path)


if __name__ == "__main__":
    main()
