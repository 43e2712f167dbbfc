"""Class balance: a chart for each split."""

from __future__ import annotations

from itertools import islice
from typing import Iterator, Sequence

from mmlint.experiment.balance import Balance, ClassShare, Standing, balances
from mmlint.experiment.run import Experiment
from mmlint.report.html.markup import Markup, tag
from mmlint.wording import plural

_MOST_CHARTS = 8
_MOST_CLASSES = 24
_AT_EACH_END = 6
_MOST_COLUMNS = 100
_LONGEST_NAME = 80
_ROWS = {Standing.CLASS: "tr", Standing.IGNORED: "tr.ignored", Standing.OUT_OF_RANGE: "tr.out-of-range"}


def balance_charts(run: Experiment) -> Markup | None:
    charts = [_chart(balance) for balance in islice(balances(run), _MOST_CHARTS)]
    return tag("div.charts", charts) if charts else None


def _chart(balance: Balance) -> Markup:
    classes = [share for share in balance.shares if share.is_class]
    ranked = sorted(classes, key=lambda share: -share.amount)
    total = sum(share.amount for share in balance.shares)
    return tag(
        "div.card",
        tag("h3", f"Class balance: {balance.title}"),
        tag("p.muted", " · ".join([plural(total, balance.unit), *_key_figures(ranked)])),
        _profile(ranked) if len(classes) > _MOST_CLASSES else None,
        tag("table.balance", tag("tbody", _rows(balance, classes, ranked))),
    )


def _key_figures(ranked: Sequence[ClassShare]) -> Iterator[str]:
    amounts = [share.amount for share in ranked if share.amount]
    yield plural(len(ranked), "class")
    if len(amounts) < len(ranked):
        yield f"{len(ranked) - len(amounts):,} empty"
    if len(amounts) > 1:
        yield f"commonest to rarest {amounts[0] / amounts[-1]:,.1f} : 1"


def _profile(ranked: Sequence[ClassShare]) -> Markup:
    """The shape of the whole distribution, where there are too many classes for a row each."""
    count = min(len(ranked), _MOST_COLUMNS)
    sampled = (ranked[column * (len(ranked) - 1) // (count - 1)] for column in range(count))
    columns = (tag("i", style=f"height:{share.amount / max(ranked[0].amount, 1):.0%}") for share in sampled)
    return tag("div.profile", columns, role="img", aria_label="All classes, from the commonest to the rarest")


def _rows(balance: Balance, classes: Sequence[ClassShare], ranked: Sequence[ClassShare]) -> Iterator[Markup]:
    amounts = [share.amount for share in balance.shares]
    total, largest = max(sum(amounts), 1), max(*amounts, 1)
    other_labels = sorted(
        (share for share in balance.shares if not share.is_class),
        key=lambda share: share.standing is not Standing.IGNORED,
    )
    for shares, rest in ((classes if len(classes) <= _MOST_CLASSES else ranked, "class"), (other_labels, "label")):
        if len(shares) <= _MOST_CLASSES:
            yield from (_row(share, total, largest) for share in shares)
            continue
        yield from (_row(share, total, largest) for share in shares[:_AT_EACH_END])
        yield tag("tr", tag("td.between", plural(len(shares) - 2 * _AT_EACH_END, f"more {rest}"), colspan="5"))
        yield from (_row(share, total, largest) for share in shares[-_AT_EACH_END:])


def _row(share: ClassShare, total: int, largest: int) -> Markup:
    name = (share.name if share.is_class else share.standing.value)[:_LONGEST_NAME]
    part = share.amount / total
    bar = tag("div.bar", style=f"width:{share.amount / largest:.1%}") if share.amount else "none"
    return tag(
        _ROWS[share.standing] if share.amount else "tr.empty",
        tag("td.figure.muted", str(share.label)),
        tag("th", name, scope="row", title=name),
        tag("td.track", bar),
        tag("td.figure", f"{share.amount:,}"),
        tag("td.figure.muted", "<0.1%" if 0 < part < 0.001 else f"{part:.1%}"),
    )
