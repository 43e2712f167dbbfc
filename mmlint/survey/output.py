"""Writing a survey: its tables, then the usual report."""

from __future__ import annotations

import json
from typing import IO, Any, Iterator

from mmlint.experiment.balance import Balance
from mmlint.report import full, terminal
from mmlint.report.balance import table
from mmlint.report.json import render
from mmlint.report.json_text import json_text
from mmlint.report.terminal import Line
from mmlint.report.text import printable
from mmlint.survey.surveys import Survey
from mmlint.survey.weights import Weights
from mmlint.wording import listing

FORMATS = ("full", "json", "html")


def write_survey(survey: Survey, format: str, stream: IO[str], *, class_weight: bool) -> None:
    if format == "json":
        terminal.write(json_text(_document(survey, class_weight), 1), stream)
    elif format == "html":
        terminal.write(_page(survey, class_weight), stream)
    else:
        terminal.show(_lines(survey, getattr(stream, "encoding", None) or "utf-8", class_weight), stream)


def _lines(survey: Survey, encoding: str, class_weight: bool) -> Iterator[Line]:
    for balance in survey.balances:
        yield from (*table(balance, encoding), [])
    for weights in survey.weights if class_weight else ():
        yield from ([(printable(f"# {_remark(weights)}"), "dim")], [(f"class_weight={list(weights.values)},", "")], [])
    if class_weight and not survey.weights:
        yield [("no class_weight", "bold"), (": the training labels could not be read", "")]
    yield from full.lines(survey.result)


def _page(survey: Survey, class_weight: bool) -> str:
    from mmlint.report.html.markup import tag
    from mmlint.report.html.page import render as render_page

    cards = [
        tag("div.card", tag("p.muted", _remark(weights)), tag("p.path", f"class_weight={list(weights.values)},"))
        for weights in (survey.weights if class_weight else ())
    ]
    return render_page(survey.result, cards)


def _remark(weights: Weights) -> str:
    losses = f", for {listing(weights.losses)}" if weights.losses else ""
    background = "; the last entry is the background's" if weights.background else ""
    return f"inverse frequencies{losses}{background}"


def _document(survey: Survey, class_weight: bool) -> dict[str, Any]:
    document = {**json.loads(render(survey.result)), "splits": [_split(balance) for balance in survey.balances]}
    if class_weight:
        document["class_weights"] = [{"losses": entry.losses, "values": entry.values} for entry in survey.weights]
    return document


def _split(balance: Balance) -> dict[str, Any]:
    classes = [
        {
            "label": share.label,
            "name": share.name or None,
            "count": share.amount,
            "remark": None if share.is_class else share.standing.value,
        }
        for share in balance.shares
    ]
    return {"name": balance.title, "unit": balance.unit, "classes": classes}
