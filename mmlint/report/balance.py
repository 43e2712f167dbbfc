"""Class balance as a table with bars."""

from __future__ import annotations

from itertools import groupby
from typing import Iterator, Sequence

from mmlint.experiment.balance import Balance, ClassShare, Standing
from mmlint.report.terminal import Line, escaped
from mmlint.report.text import printable, width
from mmlint.wording import plural

_BAR_CELLS = 24
_WIDEST_NAME = 32
_EIGHTHS = "▏▎▍▌▋▊▉█"
_MOST_REMARKED = 12
_MOST_UNUSED_IN_A_ROW = 3
_STYLES = {Standing.CLASS: "cyan", Standing.IGNORED: "dim", Standing.OUT_OF_RANGE: "bold red"}


def table(balance: Balance, encoding: str) -> Iterator[Line]:
    """`encoding` is the console's. Names are escaped for it here, so that the columns still line up."""
    total = sum(share.amount for share in balance.shares)
    classes = sum(share.is_class for share in balance.shares)
    yield [(printable(balance.title), "bold"), (f": {plural(total, balance.unit)}, {plural(classes, 'class')}", "")]
    shares = list(_condensed(balance.shares))
    rows = [(label, _name(share, encoding), f"{share.amount:,}", _part(share.amount, total)) for label, share in shares]
    heading = ("label", "class" if any(row[1] for row in rows) else "", plural(2, balance.unit)[2:], "share")
    widths = [max(map(width, column)) for column in zip(heading, *rows)]
    yield [(_aligned(heading, widths), "dim")]
    largest = max((share.amount for _, share in shares), default=0)
    blocks = has_blocks(encoding)
    for row, (_, share) in zip(rows, shares):
        style = _STYLES[share.standing]
        drawing = bar(share.amount / largest, blocks) if share.amount else ""
        yield [(_aligned(row, widths), "" if share.is_class else style), (f"  {drawing}", style)]


def _condensed(shares: Sequence[ClassShare]) -> Iterator[tuple[str, ClassShare]]:
    """Long runs of unused labels, or of the values that JPEG invents, get one row each."""
    for (_, unused), group in groupby(shares, lambda share: (share.standing, not (share.amount or share.name))):
        run = list(group)
        if len(run) > (_MOST_UNUSED_IN_A_ROW if unused else _MOST_REMARKED) and (unused or not run[0].is_class):
            yield f"{run[0].label}..{run[-1].label}", run[0]._replace(amount=sum(share.amount for share in run))
        else:
            yield from ((str(share.label), share) for share in run)


def _name(share: ClassShare, encoding: str) -> str:
    name = escaped(printable(share.name), encoding)
    if width(name) > _WIDEST_NAME:
        name = name[:_WIDEST_NAME]
        while width(name) > _WIDEST_NAME - 3:
            name = name[:-1]
        name += "..."
    return name if share.is_class else f"{name} ({share.standing.value})".lstrip()


def _part(amount: int, total: int) -> str:
    part = amount / max(total, 1)
    return "<0.1%" if 0 < part < 0.001 else f"{part:.1%}"


def _aligned(cells: Sequence[str], widths: Sequence[int]) -> str:
    label, name, amount, part = cells
    padding = " " * (widths[1] - width(name))
    return f"  {label:>{widths[0]}}  {name}{padding}  {amount:>{widths[2]}}  {part:>{widths[3]}}"


def has_blocks(encoding: str) -> bool:
    return escaped(_EIGHTHS, encoding) == _EIGHTHS


def bar(fraction: float, blocks: bool) -> str:
    """Never empty: a rare class must not look like an absent one."""
    if not blocks:
        return "#" * max(1, round(fraction * _BAR_CELLS))
    whole, last = divmod(max(1, round(fraction * _BAR_CELLS * 8)) - 1, 8)
    return _EIGHTHS[-1] * whole + _EIGHTHS[last]
