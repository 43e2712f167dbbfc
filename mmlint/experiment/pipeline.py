"""A dataset's transforms, and what they do to the size and channels of a sample."""

from __future__ import annotations

from functools import cached_property
from typing import Iterable, NamedTuple, Sequence

from mmlint.config import Node
from mmlint.datasets.facts import Size
from mmlint.experiment.components import Component

_KEEP_SIZE = frozenset(
    """LoadImageFromFile LoadAnnotations RandomFlip PhotoMetricDistortion Normalize ImageToTensor ToTensor Collect
    DefaultFormatBundle PackSegInputs PackInputs PackClsInputs PackMultiTaskInputs ColorJitter RandomErasing Lighting
    RandomGrayscale CLAHE AdjustGamma RandomCutOut GenerateEdge Rerange RGB2Gray GaussianBlur RandAugment AutoAugment
    """.split()
)
_KEEP_CHANNELS = (_KEEP_SIZE - {"RandomGrayscale", "RGB2Gray"}) | {
    *"Resize RandomResize RandomCrop CenterCrop RandomResizedCrop ResizeEdge Pad RandomRotate".split(),
    *"RandomChoiceResize FilterAnnotations PackDetInputs".split(),
}


class Sizes(NamedTuple):
    sizes: frozenset[Size]
    """Each is certain to occur for some input."""
    changed_by: Component | None


class Pipeline:
    def __init__(self, node: Node, steps: Sequence[Component], outer: Sequence[Component] = ()) -> None:
        self.node = node
        self.own_steps = steps
        self.steps = [*steps, *outer]
        """With those of a wrapper, which run afterwards."""

    @cached_property
    def foreign(self) -> Component | None:
        """The first step that is not the framework's. It may do anything to a sample."""
        return next((step for step in self.steps if not step.stock), None)

    @cached_property
    def unrolled(self) -> list[Component]:
        """With the steps inside `MultiScaleFlipAug` after it."""
        steps = []
        for step in self.steps:
            steps += [step, *step.parts("transforms", "transform")] if step.name == "MultiScaleFlipAug" else [step]
        return steps

    @cached_property
    def all_names(self) -> str:
        """The types of the steps up to the packing, and of those nested in them, in one text to search."""
        end = next((index for index, step in enumerate(self.steps) if step.name.startswith("Pack")), len(self.steps))
        steps = self.steps[: end + 1]
        nested = (node["type"].text for step in steps for node in step.node["transforms"].dicts())
        return " ".join(filter(None, (*(step.name for step in steps), *nested)))

    def find(self, *names: str) -> Component | None:
        return next((step for step in self.steps if step.is_stock(*names)), None)

    @property
    def image_loader(self) -> Component | None:
        """The first step, if it reads local files with OpenCV or Pillow."""
        first = self.steps[0] if self.steps else None
        if first is None or not first.is_stock("LoadImageFromFile") or not is_local(first):
            return None
        ignores = first.node["ignore_empty"].on or first.node["imdecode_backend"].text in ("tifffile", "turbojpeg")
        return None if ignores else first

    @property
    def channels(self) -> tuple[int, Node] | None:
        """The channels of a loaded image, and the setting that decides them."""
        loader = self.steps[0] if self.steps else None
        if loader is None or not loader.is_stock("LoadImageFromFile"):
            return None
        if not all(step.is_stock(*_KEEP_CHANNELS) for step in self.steps):
            return None
        kind = loader["color_type"]
        count = {"color": 3, "grayscale": 1}.get((kind.text or "").replace("_ignore_orientation", ""))
        return None if count is None else (count, kind if kind.written else loader.node)

    def sizes_after(self, inputs: Iterable[Size] | None, steps: Sequence[Component] | None = None) -> Sizes | None:
        """None if a step is random or unknown. With no `inputs`, only a step that fixes the size can tell."""
        sizes = None if inputs is None else frozenset(inputs)
        changed_by = None
        for step in self.steps if steps is None else steps:
            if not step.is_stock(*_KEEP_SIZE):
                before, sizes = sizes, _apply(step, sizes) if step.stock else None
                changed_by = changed_by if sizes == before else step
        return None if sizes is None else Sizes(sizes, changed_by)


def is_local(component: Component) -> bool:
    """It has no storage backend that could map its paths elsewhere."""
    backends = (component.node[name] for name in ("backend_args", "file_client_args"))
    return all(node.off or node.plain in ({"backend": "disk"}, {"backend": "local"}) for node in backends)


def size_of(node: Node, *, height_first: bool) -> Size | None:
    sides = [node.integer] * 2 if node.integer else node.list_of(int)
    if not sides or len(sides) != 2 or min(sides) < 1:
        return None
    return (sides[1], sides[0]) if height_first else (sides[0], sides[1])


def _apply(step: Component, sizes: frozenset[Size] | None) -> frozenset[Size] | None:
    def target(*arguments: str) -> Size | None:
        # `scale` and `img_scale` are (width, height); every `size` is (height, width).
        name = next((name for name in arguments if step.node[name].given), None)
        return size_of(step[name], height_first="size" in name) if name else None

    if sizes and (side := _short_side(step)):
        return frozenset((int(side * w / min(w, h)), int(side * h / min(w, h))) for w, h in sizes if min(w, h))
    ratios = [entry.number for entry in step.node["ratio_range"].each() if entry.number and entry.number < 100]
    if (
        step.name in ("Resize", "RandomResize")
        and sizes
        and len(ratios) == 2
        and (scale := target("scale", "img_scale"))
    ):
        # Its smallest and its largest outcome stand for the rest.
        scales = [(max(1, int(scale[0] * ratio)), max(1, int(scale[1] * ratio))) for ratio in ratios]
        keeps_ratio = step.node["keep_ratio"].defaulting_to(step.name == "Resize").on
        return frozenset(_rescaled(size, each) if keeps_ratio else each for size in sizes for each in scales)
    if step.name == "Resize" and step["ratio_range"].unset and (scale := target("scale", "img_scale", "size")):
        if step["keep_ratio"].off:
            return frozenset([scale])
        return frozenset(_rescaled(size, scale) for size in sizes) if sizes and step["keep_ratio"].on else None
    if step.name == "RandomResizedCrop" and (scale := target("size") or size_of(step["scale"], height_first=True)):
        return frozenset([scale])
    if step.name in ("RandomCrop", "CenterCrop") and sizes and (crop := target("crop_size", "size")):
        if step.name == "CenterCrop" and crop[0] != crop[1]:
            return None
        if all(step[name].off for name in ("padding", "pad_if_needed", "auto_pad", "efficientnet_style")):
            return frozenset((min(width, crop[0]), min(height, crop[1])) for width, height in sizes)
    if step.name == "Pad" and sizes and (padded := target("size")) and padded[0] == padded[1]:
        return frozenset((max(width, padded[0]), max(height, padded[1])) for width, height in sizes)
    return None


def _short_side(step: Component) -> int | None:
    """What the step scales an image's shorter side to, if that is what it does."""
    if step.name == "ResizeEdge" and step["edge"].text == "short":
        return step["scale"].integer
    adaptive = step.name == "Resize" and step.node["size"][1].integer == -1 and step["adaptive_side"].text == "short"
    return step.node["size"][0].integer if adaptive else None


def _rescaled(size: Size, scale: Size) -> Size:
    factor = min(max(scale) / max(*size, 1), min(scale) / max(min(size), 1))
    return int(size[0] * factor + 0.5), int(size[1] * factor + 0.5)
