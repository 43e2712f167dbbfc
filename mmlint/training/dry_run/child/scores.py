"""Getting results of the metric for the hooks that read them, from a model that has learnt nothing."""

from __future__ import annotations

import math
from typing import Any, Iterator

from .failures import FRAMEWORKS

_THRESHOLDS = ("score_thr", "filter_thr")


def keep_every_detection(model: Any) -> bool:
    """Without detections a metric has no results at all. False if the model has no threshold to lower."""
    found = [settings for module in model.modules() for settings in _dicts(vars(module).get("test_cfg"))]
    lowered = [(settings, key) for settings in found for key in _THRESHOLDS if key in settings]
    for settings, key in lowered:
        settings[key] = -1.0
    return bool(lowered)


def plausible(results: Any) -> Any:
    """Hooks pass over a score of 0, and may divide by it."""
    for key, value in list(results.items()):
        if isinstance(value, float) and (value <= 0 or not math.isfinite(value)):
            results[key] = 0.5
    return results


def is_stock(function: Any) -> bool:
    """The toolboxes' metrics have the same keys whatever the predictions are, if there are any."""
    return str(getattr(function, "__module__", "")).partition(".")[0] in FRAMEWORKS


def _dicts(value: Any) -> Iterator[Any]:
    if isinstance(value, dict):
        yield value
        for item in value.values():
            yield from _dicts(item)
