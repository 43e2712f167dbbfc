"""Hooks that change the pipeline or the model late in the run."""

from __future__ import annotations

import functools
from typing import Any, Callable, Iterator

from .journal import LOADING_BATCH, Journal


def later_stages(runner: Any, loop: Any, journal: Journal) -> list[Callable[[], None]]:
    """A function for each switch, in their order. `loop` is the object that counts the epochs."""

    def switch(epoch: int, hook: Any) -> None:
        now = loop._epoch
        if epoch > now:
            loop._epoch = epoch
            journal.staged(hook.before_train_epoch, f"switching stages in epoch {epoch + 1}", "custom_hooks")(runner)
            journal.tell("switched", epoch=epoch + 1)
            loop._epoch = now
            journal.enter(f"{LOADING_BATCH} of epoch {epoch + 1}", "custom_hooks")

    due = [(epoch, hook) for hook in runner.hooks for epoch in _epochs(hook, runner.max_epochs)]
    return [functools.partial(switch, *entry) for entry in sorted(due, key=lambda entry: entry[0])]


def _epochs(hook: Any, length: int) -> Iterator[int]:
    """Counted from 0. These are the settings of the toolboxes' own hooks, which users' copies keep."""
    known = vars(hook)
    epochs = [known.get("switch_epoch")]
    if isinstance(known.get("num_last_epochs"), int):
        epochs.append(length - known["num_last_epochs"] - 1)
    if isinstance(known.get("schedule"), dict):
        epochs += [epoch - 1 for epoch in known["schedule"] if isinstance(epoch, int)]
    return (epoch for epoch in epochs if isinstance(epoch, int) and 0 < epoch < length)
