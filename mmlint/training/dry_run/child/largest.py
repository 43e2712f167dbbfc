"""Making a batch as large as the augmentations and the data can make one."""

from __future__ import annotations

import contextlib
from typing import Any, Iterable, Iterator, Sequence

_SCALE_LISTS = ("scales", "scale", "img_scale")
_HOLDERS = ("dataset", "datasets", "pipeline", "transforms")
_MOST_IMAGES = 1000


def choose_largest_scales(dataset: Any, model: Any) -> None:
    """From here on, each random choice of a scale falls on the largest."""
    for step in _sizing_steps(dataset):
        for name in _SCALE_LISTS:
            scales = vars(step).get(name)
            if isinstance(scales, (list, tuple)) and scales and all(map(_is_pair, scales)):
                setattr(step, name, [max(scales, key=lambda scale: scale[0] * scale[1])] * len(scales))
        ratios = vars(step).get("ratio_range")
        if _is_pair(ratios) and "Resize" in type(step).__name__:
            step.ratio_range = (ratios[1], ratios[1])
    # YOLOX resizes whole batches inside the model.
    for module in model.modules():
        known = vars(module)
        unit = known.get("_size_divisor") or known.get("_size_multiplier")
        if unit and known.get("_random_size_range") and known.get("_input_size"):
            (height, width), units = module._input_size, module._random_size_range[1]
            module._input_size = (unit * units, unit * int(units * width / height))


def most_padded(batches: Iterable[Sequence[int]], dataset: Any) -> Sequence[int] | None:
    """Of the coming batches, the one with the most pixels once its images have one shorter side, and are padded."""
    best, most, seen = None, 0.0, 0
    # Only annotation files that state the sizes can tell, and own datasets keep them in their own ways.
    with contextlib.suppress(Exception):
        for indices in batches:
            ratios = [_aspect_ratio(dataset, index) for index in indices]
            area, seen = max(1, *ratios) / min(1, *ratios), seen + len(indices)
            if area > most and len(indices) >= len(best or ()):
                best, most = indices, area
            if seen >= _MOST_IMAGES:
                break
    return best


def _aspect_ratio(dataset: Any, index: int) -> float:
    while not hasattr(dataset, "get_data_info") and not hasattr(dataset, "data_infos"):
        dataset = dataset.dataset
    if hasattr(dataset, "get_data_info"):
        facts = dataset.get_data_info(index)
    else:
        facts = dataset.data_infos[index % len(dataset.data_infos)]
    return float(facts["width"] / facts["height"])


def _sizing_steps(holder: Any, depth: int = 0) -> Iterator[Any]:
    """The transforms that may decide a sample's size, which those before a crop do not."""
    if isinstance(holder, (list, tuple)):
        crops = [number for number, step in enumerate(holder) if getattr(step, "crop_size", None)]
        parts = holder[crops[-1] if crops else 0 :]
    elif hasattr(holder, "__dict__"):
        yield holder
        parts = [vars(holder).get(name) for name in _HOLDERS]
    else:
        return
    for part in parts if depth < 20 else ():
        yield from _sizing_steps(part, depth + 1)


def _is_pair(value: Any) -> bool:
    return isinstance(value, (list, tuple)) and len(value) == 2 and all(type(side) in (int, float) for side in value)
