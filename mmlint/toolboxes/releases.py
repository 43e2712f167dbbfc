"""The releases of a toolbox, and how the older ones differ from the last."""

from __future__ import annotations

from typing import Any, Callable, Iterator, Mapping, Sequence

from mmlint.catalog.versions import Bound, version_key
from mmlint.config import Node
from mmlint.experiment.components import Component
from mmlint.experiment.expectations import Expectation
from mmlint.records import NamedTuple

Limit = Callable[[Node, Sequence[Component]], Iterator[Expectation]]
"""From a config and all that it builds, to what a release cannot do without."""


class Quirk(NamedTuple):
    """Something that the last release does otherwise."""

    until: str
    """The first release that is rid of it."""
    file: str
    """Where the source shows it."""
    code: str
    """The functions and methods whose change at that release it accounts for."""
    changes: Mapping[str, Any] = {}
    """Fields of the toolbox's record."""
    limit: Limit | None = None
    since: str | None = None

    def is_in(self, release: str) -> bool:
        return bool(Bound("<", self.until).admits(release) and Bound(">=", self.since or "0").admits(release))


class Releases(NamedTuple):
    first: str
    last: str
    quirks: Sequence[Quirk] = ()
    landmarks: Mapping[str, str] = {}
    """For a checkout that states no number: a folder that only some release has."""

    def __str__(self) -> str:
        return f"{self.first} to {self.last}"

    def include(self, release: str) -> bool:
        return bool(Bound(">=", self.first).admits(release) and Bound("<=", self.last).admits(release))

    def quirks_of(self, release: str) -> list[Quirk]:
        """The oldest comes last, and so outweighs the others."""
        found = (quirk for quirk in self.quirks if quirk.is_in(release))
        return sorted(found, key=lambda quirk: version_key(quirk.until) or (), reverse=True)

    def boundaries(self) -> list[str]:
        """The first release of each stretch of releases that behave alike."""
        ends = {self.first, *(end for quirk in self.quirks for end in (quirk.since, quirk.until) if end)}
        return sorted(filter(self.include, ends), key=lambda release: version_key(release) or ())
