"""What stands between the pipeline and the backbone, as far as the sizes of images go."""

from __future__ import annotations

from typing import TYPE_CHECKING

from mmlint.config import Node
from mmlint.experiment.components import Component
from mmlint.experiment.expectations import Shape
from mmlint.experiment.inputs import InputNeeds, Margin, Window
from mmlint.experiment.pipeline import size_of
from mmlint.toolboxes.behaviour import models
from mmlint.toolboxes.behaviour.changes import unchanged
from mmlint.toolboxes.behaviour.layers import TRUNKS

if TYPE_CHECKING:
    from mmlint.toolboxes.reading.reader import Reader

_PAIR = Shape("a height and a width", lambda node: node.length == 2)


def read_inputs(reader: Reader) -> InputNeeds:
    model = reader.model
    if model not in models.CHAINED or not model or not unchanged(model, models.TRAINING_METHODS):
        return InputNeeds()
    backbone = model.part("backbone")
    trunk = TRUNKS.of(backbone)
    needs = InputNeeds(trunk.limits(backbone) if trunk and backbone else None)
    old, preprocessor = reader.toolbox.generation == 1, reader.preprocessor(model)
    if model in models.SLIDES and unchanged(model, "slide_inference whole_inference encode_decode"):
        needs = needs._replace(window=_window(reader, model.node["test_cfg"]))
        if old:
            needs = needs._replace(equal_in_batch="AssertionError, in `inference`", equal_on_disk=True)
    elif model not in models.CLASSIFIER:
        return InputNeeds()
    if old or (model in models.CLASSIFIER and _pads_nothing(reader, preprocessor)):
        return needs._replace(train_margin=Margin(), scored_margin=Margin())
    if preprocessor is None or preprocessor not in models.SEG_PREPROCESSOR:
        return needs
    return needs._replace(
        train_margin=_margin(preprocessor.node),
        scored_margin=_margin(preprocessor.node["test_cfg"]),
        equal_in_batch="AssertionError: The image size in a batch should be the same",
    )


def _pads_nothing(reader: Reader, preprocessor: Component | None) -> bool:
    if preprocessor is None:
        return reader.config["data_preprocessor"].off and reader.config["model"]["data_preprocessor"].off
    return preprocessor in models.CLS_PREPROCESSOR and preprocessor["pad_size_divisor"].integer == 1


def _margin(settings: Node) -> Margin | None:
    size, divisor = settings["size"], settings["size_divisor"]
    if not size.unset:
        least = size_of(size, height_first=True)
        return Margin(least) if least else None
    return Margin() if divisor.unset else Margin(divisor=divisor.data) if (divisor.integer or 0) > 0 else None


def _window(reader: Reader, settings: Node) -> Window | None:
    if reader.val is None or settings["mode"].text != "slide":
        return None
    nodes = settings["crop_size"], settings["stride"]
    reader.expects(_PAIR, *nodes)
    size, stride = (size_of(node, height_first=True) if node.is_list else None for node in nodes)
    return Window(size, stride, *nodes) if size and stride else None
