"""Building HTML. Every plain string is escaped; only what `tag` has made passes as it is."""

from __future__ import annotations

import html
from typing import Iterable, Union

from mmlint.report.text import printable

_VOID = frozenset(("img", "meta"))
_LONGEST_TEXT = 1000


class Markup(str):
    """Text that is HTML already."""


Content = Union[str, None, Iterable["Content"]]


def tag(selector: str, *content: Content, **attributes: str) -> Markup:
    """`selector` is the element's name with its classes, as in CSS: "span.badge.error"."""
    name, *classes = filter(None, selector.split("."))
    if classes:
        attributes["class"] = " ".join(classes)
    listed = "".join(f' {key.replace("_", "-")}="{_escaped(value)}"' for key, value in attributes.items())
    return Markup(f"<{name}{listed}>" if name in _VOID else f"<{name}{listed}>{_joined(content)}</{name}>")


def prose(text: str) -> list[str]:
    """A message, with its `quoted` parts set as code."""
    parts = _shortened(text).split("`")
    if len(parts) % 2 == 0:
        return [text]
    return [tag("code", part) if index % 2 else part for index, part in enumerate(parts)]


def table(selector: str, headings: Iterable[str], rows: Iterable[Content]) -> Markup:
    head = tag("thead", tag("tr", (tag("th", heading, scope="col") for heading in headings)))
    return tag("div.scroll", tag(selector, head, tag("tbody", rows)))


def left_out(count: int, where: str = "`--format json` lists all") -> Markup | None:
    return tag("p.muted", prose(f"and {count:,} more; {where}")) if count > 0 else None


def _joined(content: Content) -> str:
    if isinstance(content, str):
        return _escaped(content)
    return "".join(map(_joined, content or ()))


def _escaped(text: str) -> str:
    return text if isinstance(text, Markup) else html.escape(printable(_shortened(text)))


def _shortened(text: str) -> str:
    return text if len(text) <= _LONGEST_TEXT else text[:_LONGEST_TEXT] + "…"
