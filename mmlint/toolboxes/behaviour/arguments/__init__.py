"""What the framework's own classes expect of their arguments, where their constructors check nothing."""

from __future__ import annotations

from typing import Iterable

from mmlint.config import Node
from mmlint.experiment.components import Component
from mmlint.experiment.expectations import Expectation, Shape, unmet
from mmlint.toolboxes.behaviour.arguments import data, models, run
from mmlint.toolboxes.behaviour.arguments.record import Expectations
from mmlint.toolboxes.behaviour.changes import is_published, unchanged, words_in
from mmlint.toolboxes.behaviour.record import Records, kin
from mmlint.toolboxes.behaviour.shapes import DICT, DICTS, NUMBER, optional

_NUMBERS = frozenset(
    """lr momentum weight_decay prob flip_ratio flip_prob loss_weight dropout_ratio alpha depth frozen_stages in_index
    num_outs start_level gamma power warmup_iters warmup_ratio pad_size_divisor size_divisor label_smooth_val""".split()
)
"""Arguments that the classes which take them compute with, but for those below."""
_ONLY_STORED = {
    "frozen_stages": kin("Conformer"),
    "loss_weight": kin("mmcls.LabelSmoothLoss"),
    "pad_size_divisor": kin("VideoDataPreprocessor"),
    "prob": kin("RMosaic"),
}
_NAME = Shape("the name of a class", lambda node: not (node.is_list or node.is_dict or node.number is not None))
ARGUMENTS = Records(*models.RECORDS, *data.RECORDS, *run.RECORDS)


def computes_with(part: Component, argument: Node) -> bool:
    return argument.name in _NUMBERS and not (argument.name in _ONLY_STORED and part in _ONLY_STORED[argument.name])


@unmet
def expectations_of(part: Component) -> Iterable[Expectation]:
    """Code of the user's that mentions an argument may take any value for it."""
    if part.type_name is None:
        return [Expectation(part.node["type"], _NAME)]
    words = words_in(part.info) if part.info and part.node.is_dict and (part.stock or unchanged(part)) else None
    if not words:
        return () if words is None else _expectations(part)
    depth = len(part.node.key)
    return [found for found in _expectations(part) if found.node.key[depth:] and found.node.key[depth] not in words]


def _expectations(part: Component) -> Expectations:
    if part.registry in ("model", "optimizer"):
        yield from _numbers(part)
    if part.registry == "dataset" and "pipeline" in part.node.data:
        yield Expectation(part.node["pipeline"], optional(DICTS))
        if isinstance(part.default("data_prefix"), dict):
            yield Expectation(part.node["data_prefix"], DICT)
    for record in ARGUMENTS.all_of(part):
        if record.expect:
            yield from record.expect(part)
        if record.relate and part.info and is_published(part.info):
            yield from record.relate(part)


def _numbers(part: Component) -> Expectations:
    for name in part.node.data.keys() & _NUMBERS:
        if part.node.data[name].data is None and isinstance(part.default(name), (int, float)):
            yield from [Expectation(part.node[name], NUMBER)] if computes_with(part, part.node[name]) else []
