"""Draws all the data in configs_fixtures: `python -m tests.mmlab.make_fixture_data`."""

from __future__ import annotations

from pathlib import Path

from tests.mmlab.fixture_data import checkpoints, classification, detection, scoring, segmentation, shared
from tests.mmlab.installation import CHECKOUT


def write_all(fixtures: Path) -> None:
    shared.write_all(fixtures / "data")
    for variants in (classification, segmentation, detection, scoring, checkpoints):
        variants.write_all(fixtures)


if __name__ == "__main__":
    write_all(CHECKOUT / "configs_fixtures")
