"""The built-in and standard-library functions that configs call."""

from __future__ import annotations

import builtins
import math
import os.path
from typing import Any, Callable, Sequence

from mmlint.config.copying import deep_copy
from mmlint.config.python.containers import gathered
from mmlint.config.python.site import CannotTell, Raises, Site, known, length
from mmlint.config.values import Items, Iteration, Members, Symbol, Table, Value, kind_of

CONSTANTS = {"math.pi": math.pi, "math.e": math.e, "math.inf": math.inf, "os.sep": os.sep, "os.path.sep": os.sep}

_ON_PLAIN_DATA: dict[str, Callable[..., Any]] = {
    **{f"builtins.{f.__name__}": f for f in (abs, all, any, chr, float, int, max, min, ord, range, sorted, str)},
    **{f"math.{name}": getattr(math, name) for name in "ceil floor sqrt log log2 log10 exp pow cos sin tan".split()},
    **{f"os.path.{name}": getattr(os.path, name) for name in "join basename dirname splitext split normpath".split()},
    "os.path.expanduser": os.path.expanduser,
    "builtins.round": lambda number, ndigits=None: round(number, ndigits and max(-400, ndigits)),
}
_COMPUTING_MODULES = frozenset("os math numpy torch json time datetime pathlib glob re".split())
_COMPUTING_BUILTINS = frozenset(
    "print isinstance open type hasattr format pow len int float str repr bool range".split()
)
SEES_EVERY_NAME = frozenset(f"builtins.{name}" for name in ("exec", "eval", "globals", "locals", "vars"))
TAKES_ITERATIONS = frozenset(
    f"builtins.{name}" for name in "all any dict enumerate len list max min reversed set sorted sum tuple zip".split()
)


def builtin(name: str) -> Symbol | None:
    return Symbol(f"builtins.{name}") if hasattr(builtins, name) else None


def keeps_nothing(function: str) -> bool:
    """It changes no argument, and its result holds none."""
    module, _, name = function.partition(".")
    if module == "builtins":
        return name in _COMPUTING_BUILTINS
    return module in _COMPUTING_MODULES and not name.endswith("shuffle")


def leaves_arguments_alone(function: str) -> bool:
    return function in _ON_PLAIN_DATA or function in TAKES_ITERATIONS or function.startswith(("copy.", "itertools."))


def call_function(site: Site, function: str, arguments: Sequence[Value], keywords: Table, root: str) -> Value:
    name = function[len("builtins.") :] if function.startswith("builtins.") else function
    if name == "dict" and len(arguments) <= 1:
        return site.make(gathered(site, arguments, keywords), *arguments)
    if keywords.open:
        raise CannotTell(keywords.open)
    if name == "enumerate" and len(arguments) == 1 and list(keywords) == ["start"]:
        arguments, keywords = [*arguments, keywords["start"]], Table()
    if name in _ON_VALUES and not keywords:
        fewest, most, apply = _ON_VALUES[name]
        if fewest <= len(arguments) <= most:
            return site.make(apply(site, *arguments), *arguments)
    if name == "os.path.abspath":
        return site.compute(lambda path: os.path.normpath(os.path.join(root, path)), *arguments)
    if name in ("sorted", "min", "max"):
        # They work on plain copies, which is right only for entries that cannot be changed afterwards.
        entries = site.elements(arguments[0]) if len(arguments) == 1 else arguments
        if any(isinstance(entry.data, (Table, Items, tuple, Members)) for entry in entries):
            raise CannotTell("lists or dicts are compared")
    if function in _ON_PLAIN_DATA:
        return site.compute(_ON_PLAIN_DATA[function], *arguments, **keywords)
    raise CannotTell(f"`{name}()` is not evaluated")


def _length(site: Site, value: Value) -> int:
    data = known(value)
    if isinstance(data, str):
        return len(site.plain(value))
    if not isinstance(data, (Table, Items, tuple, bytes, range, set)):
        raise Raises(f"TypeError: {kind_of(data)} has no length")
    return length(data)


def _enumerate(site: Site, items: Value, start: Value | None = None) -> Items:
    first = 0 if start is None else site.compute(range, start).data.stop
    return Iteration(site.make((site.make(index), item)) for index, item in enumerate(site.elements(items), first))


def _sum(site: Site, items: Value, start: Value | None = None) -> Any:
    if start is None or not isinstance(known(start), (Items, tuple)):
        return site.compute(sum, items, *([start] if start else [])).data
    parts = (start, *site.elements(items))
    if len(parts) == 1 or any(kind_of(known(part)) != kind_of(start.data) for part in parts):
        raise CannotTell("this `sum()` is not evaluated")
    return type(start.data)([element for part in parts for element in site.elements(part)])


_ON_VALUES: dict[str, tuple[int, int, Callable[..., Any]]] = {
    "list": (0, 1, lambda site, items=None: Items(site.elements(items) if items else ())),
    "tuple": (0, 1, lambda site, items=None: tuple(site.elements(items) if items else ())),
    "reversed": (1, 1, lambda site, items: Iteration(reversed(site.elements(items)))),
    "zip": (0, 99, lambda site, *lists: Iteration(site.make(row) for row in zip(*map(site.elements, lists)))),
    "bool": (1, 1, lambda site, value: bool(known(value))),
    "len": (1, 1, _length),
    "enumerate": (1, 2, _enumerate),
    "sum": (1, 2, _sum),
    # It keeps the aliases inside a value, which the loaders' copies do not.
    "copy.deepcopy": (1, 1, lambda site, value: deep_copy(value, site.budget, aliases={}).data),
}
