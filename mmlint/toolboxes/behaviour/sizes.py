"""What transforms do to the size of an image."""

from __future__ import annotations

from mmlint.datasets.facts import Size
from mmlint.experiment.components import Component
from mmlint.experiment.inputs import Margin
from mmlint.experiment.pipeline import Does, SizeSet, Step, size_of


def unknown(step: Component, sizes: SizeSet) -> SizeSet:
    return None


def same(step: Component, sizes: SizeSet) -> SizeSet:
    return sizes


def resized(step: Component, sizes: SizeSet) -> SizeSet:
    if step.node["size"][1].integer == -1 and step["adaptive_side"].text == "short":
        return _with_short_side(sizes, step.node["size"][0].integer)
    if not step["ratio_range"].unset:
        return randomly_resized(step, sizes, keeps_ratio=True)
    scale = _target(step, "scale", "img_scale", "size")
    if scale and step["keep_ratio"].off:
        return frozenset([scale])
    return frozenset(_rescaled(size, scale) for size in sizes) if scale and sizes and step["keep_ratio"].on else None


def randomly_resized(step: Component, sizes: SizeSet, keeps_ratio: bool = False) -> SizeSet:
    """Its smallest and its largest outcome stand for the rest."""
    ratios = [entry.number for entry in step.node["ratio_range"].each() if entry.number and entry.number < 100]
    scale = _target(step, "scale", "img_scale")
    if not sizes or len(ratios) != 2 or scale is None:
        return None
    scales = [(max(1, int(scale[0] * ratio)), max(1, int(scale[1] * ratio))) for ratio in ratios]
    if not step.node["keep_ratio"].defaulting_to(keeps_ratio).on:
        return frozenset(scales)
    return frozenset(_rescaled(size, each) for size in sizes for each in scales)


def edge_resized(step: Component, sizes: SizeSet) -> SizeSet:
    return _with_short_side(sizes, step["scale"].integer) if step["edge"].text == "short" else None


def cropped_and_resized(step: Component, sizes: SizeSet) -> SizeSet:
    scale = _target(step, "size") or size_of(step["scale"], height_first=True)
    return frozenset([scale]) if scale else None


def cropped(step: Component, sizes: SizeSet) -> SizeSet:
    crop = _target(step, "crop_size", "size")
    plain = all(step[name].off for name in ("padding", "pad_if_needed", "auto_pad", "efficientnet_style"))
    if not (sizes and crop and plain):
        return None
    return frozenset((min(width, crop[0]), min(height, crop[1])) for width, height in sizes)


def centre_cropped(step: Component, sizes: SizeSet) -> SizeSet:
    """The generations disagree on the order of the sides."""
    crop = _target(step, "crop_size", "size")
    return cropped(step, sizes) if crop and crop[0] == crop[1] else None


def padded(step: Component, sizes: SizeSet) -> SizeSet:
    least, divisor = _target(step, "size"), step["size_divisor"].integer
    if sizes and step.node["size"].unset and step.node["pad_to_square"].off and divisor and divisor > 0:
        return frozenset(map(Margin(divisor=divisor).added_to, sizes))
    if not sizes or least is None or least[0] != least[1]:
        return None
    return frozenset((max(width, least[0]), max(height, least[1])) for width, height in sizes)


def of_views(outer: Step, sizes: SizeSet) -> SizeSet:
    """A test-time augmentation of one scale hands that to the `Resize` inside it."""
    views = outer.component
    scale = size_of(views.node["img_scale"], height_first=False) if views.node["img_ratios"].unset else None
    for step in outer.inner if scale else ():
        part = step.component
        if step.does is not Does.RESIZE or scale is None:
            sizes = step.resize(sizes)
        elif part["keep_ratio"].off:
            sizes = frozenset([scale])
        else:
            plain = part["keep_ratio"].on and part.node["min_size"].unset
            sizes = frozenset(_rescaled(size, scale) for size in sizes) if sizes and plain else None
    return sizes if scale else None


def _target(step: Component, *arguments: str) -> Size | None:
    # `scale` and `img_scale` are (width, height); every `size` is (height, width).
    name = next((name for name in arguments if step.node[name].given), None)
    return size_of(step[name], height_first="size" in name) if name else None


def _with_short_side(sizes: SizeSet, side: int | None) -> SizeSet:
    if not sizes or not side:
        return None
    return frozenset((int(side * w / min(w, h)), int(side * h / min(w, h))) for w, h in sizes if min(w, h))


def _rescaled(size: Size, scale: Size) -> Size:
    factor = min(max(scale) / max(*size, 1), min(scale) / max(min(size), 1))
    return int(size[0] * factor + 0.5), int(size[1] * factor + 0.5)
