"""The configs in configs_fixtures, and what their comments say about them."""

from __future__ import annotations

import re
import shlex
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from tests.mmlab.installation import CHECKOUT

ROOT = CHECKOUT / "configs_fixtures"
FRAMEWORKS = {
    "mmcls0": "mmcls-0",
    "mmpretrain1": "mmpretrain-1",
    "mmseg0": "mmseg-0",
    "mmseg1": "mmseg-1",
    "mmdet2": "mmdet-2",
    "mmdet3": "mmdet-3",
    "mmyolo": "mmyolo",
}

_NAME = re.compile(r"(?P<case>\w+)_(?P<kind>broken|mended|near_miss)\.(?:py|yaml)")
_EXPECT = re.compile(r"# expect: (?P<rule>[a-z-]+)(?: \((?P<severity>warning|note)\))?")


class Expected(NamedTuple):
    rule: str
    severity: str
    line: int | None
    """None for a marker on a line of its own."""


@dataclass(frozen=True)
class Fixture:
    path: Path
    case: str
    kind: str

    def __str__(self) -> str:
        return f"{self.folder}/{self.path.stem}"

    @property
    def folder(self) -> str:
        return self.path.parent.name

    @cached_property
    def text(self) -> str:
        return self.path.read_text(encoding="utf-8-sig")

    @property
    def framework(self) -> str:
        """From the file's name; the reports have it only in their base's."""
        base = re.search("|".join(FRAMEWORKS), f"{self.case} {self.text}")
        return FRAMEWORKS[base[0]]

    @property
    def expected(self) -> list[Expected]:
        return [
            Expected(marker["rule"], marker["severity"] or "error", number if marker.start() else None)
            for number, line in enumerate(self.text.splitlines(), 1)
            for marker in _EXPECT.finditer(line)
        ]

    @property
    def crashes(self) -> bool:
        return any(expected.severity == "error" for expected in self.expected)

    @property
    def cfg_options(self) -> tuple[str, ...]:
        return tuple(shlex.split(self._setting("cfg-options") or ""))

    @property
    def args(self) -> tuple[str, ...]:
        return tuple(shlex.split(self._setting("args") or ""))

    @property
    def checkpoint(self) -> str | None:
        return self._setting("checkpoint")

    @property
    def gpus(self) -> int | None:
        count = self._setting("gpus")
        return int(count) if count else None

    @property
    def launcher(self) -> str | None:
        return self._setting("launcher")

    @property
    def why_not_trained(self) -> str | None:
        return self._setting("not trained")

    def _setting(self, name: str) -> str | None:
        comment = re.search(rf"^# {name}: (.+)$", self.text, re.MULTILINE)
        return comment[1] if comment else None


FIXTURES = [
    Fixture(path, name["case"], name["kind"])
    for path in sorted(ROOT.glob("*/*"))
    if (name := _NAME.fullmatch(path.name))
]
