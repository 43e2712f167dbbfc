"""Who claims how many classes."""

from __future__ import annotations

from typing import Iterator

from mmlint.experiment.labels import Head, LabelSpace, Sized, SizedSetting
from mmlint.findings import Place, format_key
from mmlint.records import NamedTuple
from mmlint.report.html.markup import Markup, left_out, prose, table, tag
from mmlint.report.text import location
from mmlint.wording import plural

_MOST_CLAIMS = 30


class _Claim(NamedTuple):
    who: str
    detail: str
    place: Place
    classes: int
    agrees: bool


def claims_table(space: LabelSpace) -> Markup | None:
    claims = list(_claims(space))
    if not claims:
        return None
    if len(claims) > _MOST_CLAIMS:
        claims.sort(key=lambda claim: claim.agrees)
    title = "Who claims how many classes" + (f" ({space.task})" if space.task else "")
    rows = (_row(claim, space.settled) for claim in claims[:_MOST_CLAIMS])
    return tag(
        "div.card",
        tag("h3", title),
        table("table.claims", ["Who", "Where", "Classes"], rows),
        left_out(len(claims) - _MOST_CLAIMS, "those that differ come first"),
    )


def _claims(space: LabelSpace) -> Iterator[_Claim]:
    if space.dataset:
        count = space.dataset.count
        yield _Claim("Dataset", space.dataset.places[0].message, space.dataset.places[0], count, count == space.settled)
    yield from _labels_on_disk(space)
    for head in space.heads:
        detail = "head, with one sigmoid output" if head.binary else "head"
        yield _Claim(f"`{head.component.name}`", detail, head.place(), head.classes, head.classes == space.settled)
        yield from (_follower(setting, head, space.settled) for setting in head.sized_settings)


def _labels_on_disk(space: LabelSpace) -> Iterator[_Claim]:
    labels = space.labels or {}
    used = [label for label in labels if not any(head.ignores(label) for head in space.heads)]
    if not used or space.settled is None:
        return
    lowest, highest = min(used), max(used)
    fits = lowest >= 0 and highest < space.settled
    # Labels that stop short of the last class make no claim: a class may have no samples.
    if not fits or highest + 1 == space.settled:
        detail = f"{plural(len(used), 'label')}, from {lowest} to {highest}"
        yield _Claim("Training labels", detail, labels[highest].first._replace(key=None), highest + 1, fits)


def _follower(setting: SizedSetting, head: Head, settled: int | None) -> _Claim:
    detail = setting.kind.value
    if setting.kind is Sized.WEIGHTS:
        detail = plural(setting.size, "weight")
    if setting.extra:
        detail += f", {setting.extra} beyond the classes"
    classes = head.classes if head.binary and setting.count == head.count else setting.count
    return _Claim(f"`{setting.owner.name}`", detail, setting.node.place(), classes, classes == settled)


def _row(claim: _Claim, settled: int | None) -> Markup:
    if claim.agrees:
        verdict = tag("span.badge.good", "agrees")
    else:
        verdict = tag("span.badge.error", "disputed" if settled is None else f"differs from {settled:,}")
    key = tag("div.path", format_key(claim.place.key)) if claim.place.key else None
    return tag(
        "tr" if claim.agrees else "tr.odd",
        tag("td", tag("div", prose(claim.who)), tag("div.muted", prose(claim.detail))),
        tag("td", key, tag("div.path.muted", location(claim.place.span))),
        tag("td.tight", tag("span.count", f"{claim.classes:,}"), verdict),
    )
