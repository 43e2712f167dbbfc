"""Where the real frameworks are, as `tests/mmlab/install` lays them out."""

from __future__ import annotations

import os
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

CHECKOUT = Path(__file__).resolve().parents[2]


class Toolbox(NamedTuple):
    generation: int
    package: str


TOOLBOXES = {
    "mmcls-0": Toolbox(1, "mmcls"),
    "mmpretrain-1": Toolbox(2, "mmpretrain"),
    "mmseg-0": Toolbox(1, "mmseg"),
    "mmseg-1": Toolbox(2, "mmseg"),
    "mmdet-2": Toolbox(1, "mmdet"),
    "mmdet-3": Toolbox(2, "mmdet"),
}
TRAINABLE = {**TOOLBOXES, "mmyolo": Toolbox(2, "mmyolo")}
UNPACKED = {"mmyolo": "mmyolo-0.6.0"}
"""The folders in the zoo of those that are not installed."""


@dataclass(frozen=True)
class MMLab:
    """Generation 1 is built on mmcv 1.x, generation 2 on mmengine."""

    home: Path

    @classmethod
    def locate(cls) -> MMLab:
        return cls(Path(os.environ.get("MMLAB_HOME") or "~/.cache/mmlab").expanduser().resolve())

    @property
    def installed(self) -> bool:
        return self.zoo.is_dir() and all((self.home / name / ".ready").exists() for name in ("gen1", "gen2"))

    @property
    def how_to_install(self) -> str:
        return f"the OpenMMLab frameworks are not in {self.home}: run tests/mmlab/install, or set MMLAB_HOME"

    @property
    def zoo(self) -> Path:
        """Unpacked wheels, one folder a release, such as `mmdet-3.3.0`."""
        return self.home / "zoo"

    def python(self, generation: int) -> Path:
        return self.home / f"gen{generation}/bin/python"

    def site_packages(self, generation: int) -> Path:
        return self.home / f"gen{generation}/lib/python3.10/site-packages"

    def train_script(self, framework: str) -> Path:
        return self._shipped_files(framework) / "tools/train.py"

    def official_configs(self, framework: str) -> Path:
        return self._shipped_files(framework) / "configs"

    def env(self) -> dict[str, str]:
        """The environment for a child: one thread, no GPU, and this checkout's mmlint importable."""
        return {
            **os.environ,
            "OMP_NUM_THREADS": "1",
            "MKL_NUM_THREADS": "1",
            "OPENBLAS_NUM_THREADS": "1",
            "CUDA_VISIBLE_DEVICES": "",
            "PYTHONPATH": str(CHECKOUT),
        }

    def _shipped_files(self, framework: str) -> Path:
        (generation, package), unpacked = TRAINABLE[framework], UNPACKED.get(framework)
        return (self.zoo / unpacked if unpacked else self.site_packages(generation)) / package / ".mim"
