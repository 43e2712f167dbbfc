"""The pictures that go with a finding about masks."""

from __future__ import annotations

import base64
import os
from functools import cached_property
from typing import TYPE_CHECKING, Sequence

from mmlint.experiment.run import Experiment
from mmlint.experiment.sources.segmentation import MaskSource
from mmlint.findings import Finding
from mmlint.report.html.markup import Markup, tag
from mmlint.report.text import relative
from mmlint.wording import listing, plural

if TYPE_CHECKING:
    from mmlint.report.html.thumbnails import Thumbnail

_MOST_OF_A_FINDING = 8
_MOST_OF_A_PAGE = 48
_MOST_BYTES = 2_000_000


class Gallery:
    def __init__(self, runs: Sequence[Experiment]) -> None:
        self._runs = runs
        self._pictures_left = _MOST_OF_A_PAGE
        self._bytes_left = _MOST_BYTES

    @cached_property
    def _masks(self) -> set[str]:
        sources = (source for run in self._runs for source in run.sources(MaskSource))
        return {mask.path for source in sources if source.masks for mask in source.masks.files}

    def of(self, finding: Finding) -> Markup | None:
        masks = [path for path in finding.files if finding.values or path in self._masks]
        figures = [figure for path in masks[:_MOST_OF_A_FINDING] if (figure := self._figure(path, finding.values))]
        return tag("div.gallery", figures) if figures else None

    def _figure(self, path: str, values: Sequence[int]) -> Markup | None:
        from mmlint.report.html.thumbnails import draw_mask  # Pillow is loaded only where there is a mask to show

        thumbnail = draw_mask(path, values) if self._pictures_left and self._bytes_left > 0 else None
        if thumbnail is None:
            return None
        close_up = thumbnail.close_up and _image("img.close-up", thumbnail.close_up, "The first bad pixel, enlarged")
        name = tag("div.path", os.path.basename(path), title=relative(path))
        caption = tag("div", name, tag("div.muted", _description(thumbnail)))
        figure = tag(
            "figure",
            _image("img.mask", thumbnail.png, "The mask, with any bad pixels in red"),
            tag("figcaption", close_up or None, caption),
        )
        self._pictures_left -= 1
        self._bytes_left -= len(figure)
        return figure


def _image(selector: str, png: bytes, description: str) -> Markup:
    return tag(selector, src=Markup(f"data:image/png;base64,{base64.b64encode(png).decode()}"), alt=description)


def _description(thumbnail: Thumbnail) -> str:
    if thumbnail.first is None:
        return "{}x{}, mode {}".format(*thumbnail.size, thumbnail.mode)
    x, y = thumbnail.first
    pixels = plural(sum(thumbnail.bad.values()), "pixel")
    return f"{pixels} of value {listing(thumbnail.bad, 3)}, the first at x={x}, y={y}"
