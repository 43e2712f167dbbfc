"""The models inside `model` that learn the classes, and the heads whose meaning is in doubt."""

from __future__ import annotations

import re
from typing import Iterator, Sequence

from mmlint.experiment.components import Component
from mmlint.experiment.labels import Head, Sized
from mmlint.records import NamedTuple, replace
from mmlint.toolboxes.behaviour import heads, models
from mmlint.toolboxes.behaviour.changes import unchanged, why_unknown, words_in

_ABOUT_LABELS = r"gt_|label|target"
_MOST_DEPTH = 3


class Trained(NamedTuple):
    model: Component
    doubt: str | None
    """Why its heads may get other labels than the dataset's."""
    plain: bool
    """It is the config's whole model, and trains as the framework's do."""


def trained_models(model: Component, slots: Sequence[str]) -> list[Trained]:
    """The model itself, unless it only wraps others that have one of these heads. Teachers are left out."""
    found = list(_search(model, slots, _doubt(model), _MOST_DEPTH))
    if found and found[0].model is not model:
        return found
    return [Trained(model, _doubt(model), unchanged(model, models.TRAINING_METHODS))]


def _search(model: Component, slots: Sequence[str], doubt: str | None, depth: int) -> Iterator[Trained]:
    if any(model.node[slot].given for slot in slots):
        yield Trained(model, doubt, plain=False)
        return
    for node in model.node.children() if depth else ():
        if node.is_dict and not re.search(r"teacher|ema|_cfg$|backbone|neck", node.name):
            inner = model.beside(node)
            yield from _search(inner, slots, doubt or (_doubt(inner) if inner.type_name else None), depth - 1)


def _doubt(model: Component) -> str | None:
    if unchanged(model, models.TRAINING_METHODS):
        return None
    words = words_in(model.info) if model.info else None
    if words is not None and not re.search(_ABOUT_LABELS, " ".join(words)):
        return None
    return why_unknown(model, models.TRAINING_METHODS)


def head_doubt(part: Component, count: str, trained: Trained) -> str | None:
    if not unchanged(part, heads.LOSS_METHODS):
        return why_unknown(part, heads.LOSS_METHODS)
    return trained.doubt if part.hands_on(count) else f"the constructor of `{part.name}` may change `{count}`"


def in_doubt(head: Head, doubt: str | None) -> Head:
    """Nothing is certain to fail in a head that has a doubt."""
    if doubt is None:
        return head
    widths = [replace(setting, crash=None) for setting in head.sized_settings if setting.kind is Sized.AUGMENT]
    return Head(
        head.component,
        head.node,
        head.count,
        spare_labels=None,
        binary=head.binary,
        may_be_binary=head.may_be_binary,
        ignore_index=head.ignore_index,
        sized_settings=widths,
        doubt=doubt,
    )
