"""Tries a class's checks on arguments, once for each combination of the values that they read."""

from __future__ import annotations

from typing import Any, Callable, Hashable

from mmlint.catalog.ancestor import Ancestor, is_torch_module
from mmlint.catalog.checks.construction import Construction, EndedError, Keywords
from mmlint.catalog.checks.instance import Instance, Traced
from mmlint.catalog.checks.logic import ANY_ATTRIBUTE, load_logic
from mmlint.catalog.checks.rejection import Rejection
from mmlint.catalog.evaluation import TooMuchWorkError

_MOST_VERDICTS = 1000


class Preconditions:
    def __init__(self, info: Ancestor) -> None:
        self._info = info
        definitions = [ancestor.definition for ancestor in info.mro if not is_torch_module(ancestor)]
        volatile = (load_logic(found.logic).volatile if found else [ANY_ATTRIBUTE] for found in definitions)
        self._volatile = frozenset(name for names in volatile for name in names)
        self._methods = frozenset(name for found in definitions if found for name in found.methods)
        self._decisive: set[str] = set()
        self._verdicts: dict[Hashable, Rejection | None] = {}

    def rejection(self, names: tuple[str, ...], value_of: Callable[[str], Any], complete: bool) -> Rejection | None:
        """The check that is certain to fail for these keywords. `complete` says that no others are passed.

        A value is made of None, bool, int, float, str, list, tuple, dict and UNKNOWN.
        """
        key = self._key(names, value_of, complete)
        if key not in self._verdicts:
            given = {name: Traced(value_of(name), frozenset((name,))) for name in names}
            verdict = self._construct(Keywords(given, open=not complete))
            if len(self._verdicts) >= _MOST_VERDICTS:
                self._verdicts.clear()
            key = self._key(names, lambda name: given[name].value, complete)
            self._verdicts[key] = verdict
        return self._verdicts[key]

    def _key(self, names: tuple[str, ...], value_of: Callable[[str], Any], complete: bool) -> Hashable:
        # `repr` tells 1 from 1.0 and True, as checks do. The decisive names only grow, so their number says which.
        return names, complete, *map(repr, map(value_of, filter(self._decisive.__contains__, names)))

    def _construct(self, keywords: Keywords) -> Rejection | None:
        construction = Construction(Instance(self._info, self._volatile, self._methods), self._decisive)
        try:
            construction.call(self._info.mro, "__init__", [], keywords)
        except EndedError as ended:
            return ended.rejection
        except (TooMuchWorkError, RecursionError):
            pass
        return None
