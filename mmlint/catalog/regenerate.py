"""Rewrites the snapshots from the frameworks under $MMLAB_HOME: `python -m mmlint.catalog.regenerate`."""

from __future__ import annotations

import os
import re
import sys
from pathlib import Path

from mmlint.cache import Cache
from mmlint.catalog.environment import Environment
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
        raise FileNotFoundError(f"generation {generation} of {name} is not under {home}")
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


def main() -> None:
    home = Path(os.environ.get("MMLAB_HOME") or "~/.cache/mmlab").expanduser()
    for generation, names in PINNED.items():
        for name in names:
            try:
                snapshot = build_snapshot(home, name, generation)
            except FileNotFoundError as error:
                sys.exit(f"{error}; set MMLAB_HOME to where the frameworks are installed")
            # A linter that is running must never see half a file.
            path = Path(snapshot_path(name, generation))
            path.with_suffix(".new").write_bytes(snapshot)
            path.with_suffix(".new").replace(path)


if __name__ == "__main__":
    main()
