"""Version numbers, and bounds on them."""

from __future__ import annotations

import functools
import operator
import re
from typing import Iterable

from mmlint.records import NamedTuple

_NUMBER = re.compile(r"(\d{1,9})(?:\.(\d{1,9}))?(?:\.(\d{1,9}))?(?:\.?rc(\d{1,9}))?")
_COMPARISONS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}


@functools.lru_cache(maxsize=1024)
def version_key(text: str | None) -> tuple[int, ...] | None:
    """Sorts as releases do, a candidate before its release. What follows, such as `+cu118` or `a0`, is dropped."""
    number = _NUMBER.match(text or "")
    if number is None:
        return None
    return (*(int(part or 0) for part in number.groups()[:3]), *((0, int(number[4])) if number[4] else (1, 0)))


class Bound(NamedTuple):
    sign: str
    number: str

    def __str__(self) -> str:
        return self.sign + self.number

    @functools.lru_cache(maxsize=1024)  # noqa: B019 (bounds are plain values)
    def admits(self, number: str | None) -> bool | None:
        """None if `number` is no version."""
        theirs, ours = version_key(number), version_key(self.number)
        return None if theirs is None or ours is None else bool(_COMPARISONS[self.sign](theirs, ours))


def narrowest(bounds: Iterable[Bound]) -> list[Bound]:
    """A lower and an upper bound that imply all of these; empty if they leave no version."""
    given = [bound for bound in bounds if version_key(bound.number)]
    lower = sorted((b for b in given if ">" in b.sign), key=lambda b: (version_key(b.number), b.sign == ">"))[-1:]
    upper = sorted((b for b in given if "<" in b.sign), key=lambda b: (version_key(b.number), b.sign == "<="))[:1]
    return [] if lower and upper and not upper[0].admits(lower[0].number) else [*lower, *upper]
