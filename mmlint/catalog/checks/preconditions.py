"""Tries a class's checks on arguments, once for each combination of the values that they read."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Callable, Hashable

from mmlint.catalog.checks.instance import Instance, Layout, Traced
from mmlint.catalog.checks.operations import TooMuchWorkError
from mmlint.catalog.checks.rehearsal import EndedError, Rehearsal
from mmlint.catalog.checks.rejection import Rejection
from mmlint.catalog.checks.scope import Keywords

if TYPE_CHECKING:
    from mmlint.catalog.classes import ClassInfo

_MOST_VERDICTS = 1000


class Preconditions:
    def __init__(self, info: ClassInfo) -> None:
        self._info = info
        self._layout = Layout.of(info)
        self._decisive: set[str] = set()
        self._verdicts: dict[Hashable, Rejection | None] = {}

    def rejection(self, names: tuple[str, ...], value_of: Callable[[str], Any], complete: bool) -> Rejection | None:
        """The check that is certain to fail for these keywords. `complete` says that no others are passed.

        A value is made of None, bool, int, float, str, list, tuple, dict and UNKNOWN.
        """
        key = self._key(names, value_of, complete)
        if key not in self._verdicts:
            given = {name: Traced(value_of(name), frozenset((name,))) for name in names}
            verdict = self._rehearse(Keywords(given, open=not complete))
            if len(self._verdicts) >= _MOST_VERDICTS:
                self._verdicts.clear()
            key = self._key(names, lambda name: given[name].value, complete)
            self._verdicts[key] = verdict
        return self._verdicts[key]

    def _key(self, names: tuple[str, ...], value_of: Callable[[str], Any], complete: bool) -> Hashable:
        # `repr` tells 1 from 1.0 and True, as checks do.
        return names, complete, repr({name: value_of(name) for name in names if name in self._decisive})

    def _rehearse(self, keywords: Keywords) -> Rejection | None:
        rehearsal = Rehearsal(Instance(self._info, self._layout))
        try:
            rehearsal.call(self._info.mro, "__init__", [], keywords)
        except EndedError as ended:
            return ended.rejection
        except (TooMuchWorkError, RecursionError):
            return None
        finally:
            self._decisive |= rehearsal.decisive
        return None
