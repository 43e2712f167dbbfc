"""Declaring rules, and finding them."""

from __future__ import annotations

import functools
import importlib
import os
from typing import Callable, Iterator, Mapping, Sequence, Union

from mmlint.experiment.run import Experiment
from mmlint.findings import Finding, Severity, Skipped
from mmlint.records import NamedTuple
from mmlint.rules.symptoms import Signs

Verdicts = Iterator[Union[Finding, Skipped]]
Check = Callable[[Experiment], Verdicts]
ANYTHING = ("*",)
_AT_START = ("loading", "environment", "building", "weights", "running")
"""The topics whose rules are `at_start` unless they say otherwise."""


class Rule(NamedTuple):
    name: str
    topic: str
    severity: Severity
    """The usual one; a finding carries the severity that its own outcome earns."""
    check: Check
    causes: Sequence[str]
    """The rules whose findings may be mere consequences of this one's."""
    catch_all: bool
    """It sees that something fails but not why, so any error in the same place is the better finding."""
    crash: Signs | None
    on_request: bool = False
    """It is too slow for every save, and runs only where it is selected by name."""
    by_source: bool = False
    """It goes by the signatures and constructors in the source that was read."""
    at_start: bool = False
    """Its errors strike before the first step."""

    @property
    def summary(self) -> str:
        return " ".join((self.check.__doc__ or "").partition("\n\n")[0].split())

    @property
    def explanation(self) -> str:
        """Markdown."""
        import textwrap

        body = (self.check.__doc__ or "").partition("\n\n")[2]
        return textwrap.dedent(body).strip()


_declared: dict[str, Rule] = {}


def rule(
    severity: Severity,
    *,
    causes: Sequence[str] = (),
    catch_all: bool = False,
    crash: Signs | None = None,
    on_request: bool = False,
    by_source: bool = False,
    at_start: bool | None = None,
) -> Callable[[Check], Check]:
    """The function's name is the rule's name, and its docstring is the rule's page."""

    def declare(check: Check) -> Check:
        name = check.__name__.replace("_", "-")
        topic = check.__module__.split(".")[-2]
        early = topic in _AT_START if at_start is None else at_start
        _declared[name] = Rule(name, topic, severity, check, causes, catch_all, crash, on_request, by_source, early)
        return check

    return declare


@functools.lru_cache(maxsize=None)
def all_rules() -> Mapping[str, Rule]:
    folder = os.path.dirname(__file__)
    for topic in sorted(os.listdir(folder)):
        if os.path.isfile(os.path.join(folder, topic, "__init__.py")):
            for file in sorted(os.listdir(os.path.join(folder, topic))):
                if file.endswith(".py") and not file.startswith(("_", ".")):
                    importlib.import_module(f"{__package__}.{topic}.{file[:-3]}")
    return dict(sorted(_declared.items(), key=lambda item: (item[1].topic, item[0])))
