"""What the installed packages ask of each other, and of the run."""

from __future__ import annotations

from typing import Sequence

from mmlint.catalog.versions import Bound
from mmlint.findings import Place, Span
from mmlint.records import NamedTuple


class Distribution(NamedTuple):
    name: str
    """As pip spells it."""
    number: str
    folder: str

    def __str__(self) -> str:
        return f"{self.name} {self.number}"


class Requirement(NamedTuple):
    by: Distribution
    of: Distribution
    bounds: Sequence[Bound]
    stated: Place
    crash: str
    installer: str = "pip"
    otherwise: str | None = None
    """A cure that leaves `of` as it is."""


class MissingOperators(NamedTuple):
    """Compiled operators that the run needs, and a build that has none."""

    build: Distribution
    needed_by: str
    at: Place
    full_build: str
    """The distribution that has them."""


class StrictLoader(NamedTuple):
    """A torch that unpickles nothing but tensors and plain values, as nobody tells it otherwise."""

    torch: Distribution
    caller: Distribution


class MisreadConfig(NamedTuple):
    """A config that is opened in an encoding in which it cannot be decoded."""

    by: Distribution
    encoding: str
    at: Span


class Installation(NamedTuple):
    requirements: Sequence[Requirement] = ()
    missing_operators: MissingOperators | None = None
    strict_loader: StrictLoader | None = None
    misread_configs: Sequence[MisreadConfig] = ()

    def bounds_on(self, package: Distribution) -> list[Bound]:
        return [bound for entry in self.requirements if entry.of.folder == package.folder for bound in entry.bounds]
