"""For maintainers: the published releases of a package, fetched by pip and unpacked under $MMLAB_HOME/zoo."""

from __future__ import annotations

import contextlib
import os
import re
import subprocess
import sys
import tempfile
import venv
import zipfile
from pathlib import Path

from mmlint.records import NamedTuple

# mmcv-full has the Python source of the mmcv with the same number.
_DISTRIBUTIONS = {"mmseg": ("mmsegmentation",), "mmcv": ("mmcv", "mmcv-full")}


class Release(NamedTuple):
    package: str
    distribution: str
    version: str

    def source(self, home: Path) -> Path:
        """The package's folder, which is fetched on first use."""
        folder = home / "zoo" / f"{self.distribution}-{self.version}"
        if not folder.exists():
            folder.parent.mkdir(parents=True, exist_ok=True)
            with tempfile.TemporaryDirectory(dir=home) as scratch:
                unpacked = _fetch(f"{self.distribution}=={self.version}", Path(scratch))
                with contextlib.suppress(OSError):  # another run was quicker
                    unpacked.rename(folder)
        return folder / self.package


def published_releases(package: str) -> list[Release]:
    """Those on pip's index, release candidates included, from the oldest on."""
    releases: dict[str, Release] = {}
    for distribution in _DISTRIBUTIONS.get(package, (package,)):
        answer = _pip("index", "versions", "--pre", "--ignore-requires-python", distribution)
        listed = re.search(r"Available versions: (.+)", answer)
        if listed is None:
            raise OSError(f"pip lists no release of {distribution}:\n{answer}")
        for version in reversed(listed[1].split(", ")):
            releases.setdefault(version, Release(package, distribution, version))
    return list(releases.values())


def _fetch(requirement: str, scratch: Path) -> Path:
    # pip would run the setup.py of a source archive. Without setuptools it cannot, and stops once it has unpacked it.
    venv.create(scratch / "bare")
    answer = _pip(
        *("--python", str(scratch / "bare"), "download", requirement, "--dest", str(scratch), "--prefer-binary"),
        *("--no-deps", "--no-build-isolation", "--no-clean", "--ignore-requires-python"),
        TMPDIR=str(scratch),
        PYTHONPATH="",
    )
    for wheel in scratch.glob("*.whl"):
        with zipfile.ZipFile(wheel) as archive:
            archive.extractall(scratch / "wheel")
        return scratch / "wheel"
    for script in scratch.glob("pip-download-*/*/setup.py"):
        return script.parent
    raise OSError(f"pip cannot fetch {requirement}:\n{answer}")


def _pip(*arguments: str, **variables: str) -> str:
    command = [sys.executable, "-m", "pip", *arguments]
    done = subprocess.run(command, env={**os.environ, **variables}, capture_output=True, text=True, check=False)
    return done.stdout + done.stderr
