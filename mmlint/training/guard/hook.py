"""`LabelGuardHook`: a label that is out of range is named before it reaches a CUDA kernel."""

from __future__ import annotations

import functools
from types import ModuleType
from typing import Any

from mmlint.printable import printable
from mmlint.training.guard.batch_labels import LabelRange, label_range, labels_by_sample, out_of_range, sample_name
from mmlint.training.import_hooks import when_imported
from mmlint.training.switches import Mode, chosen_mode, never_fatal, say
from mmlint.wording import listing, plural

HOOK_NAME = "LabelGuardHook"


class LabelOutOfRangeError(ValueError):
    pass


class LabelGuard:
    """The hook, less the base class that each generation demands."""

    def __init__(self) -> None:
        self._mode = chosen_mode()
        self._watching = self._mode is not Mode.OFF
        self._accepted: LabelRange | None = None

    def before_train_iter(self, runner: Any, batch_idx: int = 0, data_batch: Any = None) -> None:
        if not self._watching:
            return
        # Only a batch that passes keeps the guard on, so whatever it has to say is said once.
        self._watching, fault = False, None
        with never_fatal(HOOK_NAME):
            fault = self._inspect(runner, getattr(runner, "data_batch", None) if data_batch is None else data_batch)
        if fault and self._mode is Mode.STOP:
            self._watching = True  # a notebook may train again
            raise LabelOutOfRangeError(printable(fault))
        if fault:
            say(fault)

    def _inspect(self, runner: Any, batch: Any) -> str | None:
        accepted = self._accepted = self._accepted or label_range(runner.model)
        samples = labels_by_sample(batch, accepted) if accepted else []
        if accepted is None or not samples:
            unknown = "where this batch holds class indices" if accepted else "which labels this model accepts"
            say(f"labels are not checked: {HOOK_NAME} cannot tell {unknown}")
            return None
        for position, labels in enumerate(samples):
            values = out_of_range(labels, accepted)
            if values:
                return _describe(sample_name(batch, position), values, accepted, runner.iter + 1)
        self._watching = True
        return None


def _describe(sample: str, values: list[int], accepted: LabelRange, iteration: int) -> str:
    ignored = f", or {accepted.ignored} to ignore" if accepted.ignored is not None and accepted.ignored >= 0 else ""
    return (
        f"{sample} has the {accepted.noun}{'s' * (len(values) > 1)} {listing(values)} in iteration {iteration}, but "
        f"`model.{accepted.head}` has {plural(accepted.num_classes, 'class')} (0 to {accepted.end - 1}{ignored})"
    )


@functools.lru_cache(maxsize=None)
def register_label_guard() -> None:
    when_imported("mmengine.hooks.hook", _register_with_mmengine)
    when_imported("mmcv.runner.hooks.hook", lambda module: _register(module.HOOKS, module.Hook))


def _register_with_mmengine(module: ModuleType) -> None:
    from mmengine.registry import HOOKS

    _register(HOOKS, module.Hook)


def _register(registry: Any, base: type) -> None:
    if HOOK_NAME not in registry.module_dict:
        registry.register_module(module=type(HOOK_NAME, (LabelGuard, base), {"__module__": __name__}))
