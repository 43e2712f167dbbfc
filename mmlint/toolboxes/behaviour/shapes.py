"""The kinds of value that settings have to be."""

from __future__ import annotations

import functools
from typing import Any, Callable

from mmlint.config import Node, Symbol
from mmlint.experiment.expectations import Shape
from mmlint.wording import listing


@functools.lru_cache(maxsize=256)
def one_of(*choices: str) -> Shape:
    return Shape(
        listing(map(repr, choices), 12, "or"),
        lambda node: node.text in choices or isinstance(node.data, Symbol),
        choices,
    )


@functools.lru_cache(maxsize=256)
def optional(shape: Shape) -> Shape:
    return shape._replace(fits=lambda node: node.unset or shape.fits(node))


def never(description: str, **details: Any) -> Shape:
    """For a value that is already known to be wrong."""
    return Shape(description, lambda node: False)._replace(**details)


def list_of_length(length: int, why: str) -> Shape:
    return Shape(f"a list of {length}, {why}", lambda node: node.length == length)


def _entries_fit(node: Node, fits: Callable[[Node], bool]) -> bool:
    return node.is_list and all(map(fits, node.children()))


DICT = Shape("a dict", lambda node: node.is_dict)


DICTS = Shape("a list of dicts", lambda node: _entries_fit(node, DICT.fits))


OFF = Shape("False", lambda node: node.off)


TEXT = Shape("a string", lambda node: node.text is not None)


INTERVAL = Shape("a number other than 0", lambda node: isinstance(node.data, (int, float)) and node.data != 0)


NUMBER = Shape("a number", lambda node: isinstance(node.data, (int, float)))


WHOLE = Shape("a whole number", lambda node: isinstance(node.data, int))


COUNT = Shape("a whole number from 0", lambda node: isinstance(node.data, int) and node.data >= 0)


POSITIVE = Shape("a whole number from 1", lambda node: isinstance(node.data, int) and node.data > 0)


WORKERS = COUNT._replace(fits=lambda node: COUNT.fits(node) or node.data == 0)


COUNTS = Shape(
    "a whole number, or several", lambda node: COUNT.fits(node) or (node.on and _entries_fit(node, COUNT.fits))
)


START_METHOD = optional(one_of("fork", "spawn", "forkserver"))


LOG_LEVEL = one_of("DEBUG", "INFO", "WARNING", "ERROR", "CRITICAL", "WARN", "FATAL", "NOTSET")
HOOK_LIST = Shape("a list of dicts", lambda node: node.off or (isinstance(node.data, list) and DICTS.fits(node)))
HOOK_LIST_OR_DICT = HOOK_LIST._replace(fits=lambda node: node.is_dict or HOOK_LIST.fits(node))
