"""Losses: which labels they survive, and which of their settings count the classes."""

from __future__ import annotations

from mmlint.config.node import shared
from mmlint.experiment.components import Component
from mmlint.experiment.labels import Loss
from mmlint.toolboxes.behaviour.record import Behaviour

WEIGHT_CRASH = "RuntimeError: weight tensor should be defined either for all or no classes"

_CRITERIA = "cross_entropy binary_cross_entropy soft_cross_entropy _expand_onehot_labels"
CROSS_ENTROPY = Behaviour("CrossEntropyLoss", functions=_CRITERIA, check="the labels and weights")
FOCAL = Behaviour("FocalLoss")
DICE = Behaviour("mmseg.DiceLoss")
SEESAW = Behaviour("SeesawLoss")
LABEL_SMOOTHING = Behaviour("LabelSmoothLoss")
COUNTS_CLASSES = Behaviour("LabelSmoothLoss SeesawLoss")
"""It asserts that its own `num_classes` is the width of the scores."""
COUNTS_LOOSELY = Behaviour("CrossEntropyCustomLoss FocalCustomLoss")
INDEXES_BY_LABEL = Behaviour("CrossEntropyLoss OhemCrossEntropy", functions=_CRITERIA, check="the labels and weights")
"""Of mmseg's losses. Dice and its kin clamp the labels, and ignore surplus weights."""


@shared
def read_loss(loss: Component, *, background: bool = False) -> Loss:
    """With `background`, a softmax has one output beyond the classes."""
    extra = 0 if loss.accepts("class_weight") else None
    if loss not in CROSS_ENTROPY:
        return Loss(loss, extra_weights=extra)
    flag = next((loss[name] for name in ("use_sigmoid", "use_soft") if loss[name].on), None)
    softmax = loss["use_sigmoid"].off
    soft = flag is not None and flag.name == "use_soft"
    return Loss(loss, softmax, flag, soft, int(background) if softmax else extra)
