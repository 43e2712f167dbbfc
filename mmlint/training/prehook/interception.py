"""Putting the pre-hook in front of a script that does not call it. Inference builds models too, and passes."""

from __future__ import annotations

import functools
import weakref
from types import ModuleType
from typing import Any, Callable

from mmlint.flags import MMCV_TRAINER
from mmlint.training.guard.hook import register_label_guard
from mmlint.training.import_hooks import when_imported
from mmlint.training.prehook.preflight import PREHOOK
from mmlint.training.prehook.script import names_in_callers, script_frames, stack
from mmlint.training.switches import never_fatal

_MMCV_FIRST_BUILT = ("models", "dataset", "classifier", "segmentor", "detector")
"""The names of the registries from which a script takes its model and its data."""


class Interception:
    def __init__(self) -> None:
        self._installed = False
        self._meant_to_train = False
        self._unchecked_runners: weakref.WeakSet[Any] = weakref.WeakSet()

    def install(self, *, meant_to_train: bool = False) -> None:
        """With `meant_to_train`, a script that can both train and test is taken to train."""
        self._meant_to_train |= meant_to_train
        if self._installed:
            return
        self._installed = True
        register_label_guard()
        when_imported("mmengine.runner.runner", lambda module: self._wrap_runner(module.Runner))
        when_imported("mmengine.runner._flexible_runner", lambda module: self._wrap_runner(module.FlexibleRunner))
        when_imported("mmcv.utils.registry", _wrap_mmcv_registry)

    def _wrap_runner(self, runner_class: Any) -> None:
        build, train = runner_class.from_cfg.__func__, runner_class.train

        @functools.wraps(build)
        def from_cfg(cls: type, cfg: Any, *args: Any, **kwargs: Any) -> Any:
            if not PREHOOK.has_seen(cfg) and (self._caller_trains() or self.gates_test("test")):
                PREHOOK.check(cfg, final=True, testing=not self._caller_trains())
                return build(cls, cfg, *args, **kwargs)
            runner = build(cls, cfg, *args, **kwargs)
            if not PREHOOK.has_seen(cfg):
                self._unchecked_runners.add(runner)
            return runner

        @functools.wraps(train)
        def checked_train(runner: Any, *args: Any, **kwargs: Any) -> Any:
            # It was not plain that this runner would train. The model stands, but the data is still to come.
            if runner in self._unchecked_runners:
                PREHOOK.check(runner.cfg, final=True)
                self._unchecked_runners.discard(runner)
            return train(runner, *args, **kwargs)

        runner_class.from_cfg, runner_class.train = classmethod(from_cfg), checked_train

    def gates_test(self, *functions: str) -> bool:
        """Only `mmlint run` stands in front of a test; the import alone does not."""
        return self._meant_to_train and not names_in_callers().isdisjoint(functions)

    def _caller_trains(self) -> bool:
        names = names_in_callers()
        return "train" in names and (self._meant_to_train or names.isdisjoint(("test", "val")))


INTERCEPTION = Interception()


def _wrap_mmcv_registry(module: ModuleType) -> None:
    """mmcv 1.x has no call that takes the whole config before building starts, and not every script dumps it."""
    # Models come through `build`; datasets come through `build_from_cfg`, which calls `get`.
    for name in ("build", "get"):
        setattr(module.Registry, name, _hooked(getattr(module.Registry, name)))


def _hooked(method: Callable[..., Any]) -> Callable[..., Any]:
    @functools.wraps(method)
    def hooked(registry: Any, *args: Any, **kwargs: Any) -> Any:
        if registry.name in _MMCV_FIRST_BUILT:
            with never_fatal("the check"):
                _check_mmcv_script()
        return method(registry, *args, **kwargs)

    return hooked


def _check_mmcv_script() -> None:
    trains = any(map(MMCV_TRAINER.search, names_in_callers()))
    if trains or INTERCEPTION.gates_test("single_gpu_test", "multi_gpu_test"):
        cfg = _config_being_built("train" if trains else "test")
        if cfg is not None:
            PREHOOK.check(cfg, final=True, testing=not trains)


def _config_being_built(split: str) -> Any:
    """The caller's unchecked Config, if its model or this split of its data is being built."""
    from mmcv import Config

    builders = [frame for frame in stack() if frame.f_code.co_name.startswith("build_")]
    being_built = {id(frame.f_locals["cfg"]) for frame in builders if "cfg" in frame.f_locals}
    for frame in script_frames():
        for value in (*frame.f_locals.values(), *frame.f_globals.values()):
            if issubclass(type(value), Config) and not PREHOOK.has_seen(value):
                parts = (value.get("model"), getattr(value.get("data"), split, None))
                if any(part is not None and id(part) in being_built for part in parts):
                    return value
    return None
