"""Which dicts inside a model or a transform are built, and from which registry."""

from __future__ import annotations

import functools
from typing import Iterator

from mmlint.config import Node
from mmlint.experiment.components import Component
from mmlint.experiment.run import Built

_REGISTRIES = {
    **dict.fromkeys("backbone neck head loss detector data_preprocessor head_module".split(), "model"),
    **dict.fromkeys(("anchor_generator", "prior_generator"), "prior_generator"),
    **dict.fromkeys(("norm_cfg", "act_cfg", "conv_cfg"), "layer"),
    "bbox_coder": "bbox_coder",
    "sampler": "pixel_sampler",
    "init_cfg": "initializer",
}
_PASSED_DOWN = frozenset(("train_cfg", "test_cfg", "pretrained"))
# These hand each of their parts nothing but the arguments above.
_PLAIN_BUILDERS = (
    *("ImageClassifier", "EncoderDecoder", "SingleStageDetector", "TwoStageDetector", "StandardRoIHead"),
    *("CascadeRoIHead", "AnchorHead", "AnchorFreeHead", "BBoxHead", "BaseDecodeHead", "ClsHead"),
)
_CONSUMED = {
    "loss_cls": frozenset(("bg_cls_weight",)),  # DETRHead
    "init_cfg": frozenset(("override",)),
}
_NESTS_TRANSFORMS = (
    *("MultiScaleFlipAug", "RandomChoice", "RandomApply", "TestTimeAug", "RandomOrder", "Compose"),
    *("TransformBroadcaster", "KeyMapper"),
)
_NONE: frozenset[str] = frozenset()
_SUPPLIED = {"model": _PASSED_DOWN, "prior_generator": _NONE, "bbox_coder": _NONE}
_COUNT = frozenset(("num_classes",))


@functools.lru_cache(maxsize=None)
def _registry_of(slot: object) -> str | None:
    if not isinstance(slot, str):
        return None
    if slot.endswith(("_head", "_roi_extractor")) or slot.startswith("loss_"):
        return "model"
    return _REGISTRIES.get(slot)


def model_parts(component: Component, supplied: frozenset[str] | None = _PASSED_DOWN) -> Iterator[Built]:
    slot = component.node.name
    # A layer's keys go to a torch class whose arguments depend on where it is used.
    consumed = None if component.registry == "layer" else _CONSUMED.get(slot, _NONE)
    if slot == "rpn_head" and component.catalog.generation == 2:
        # mmdet 3 sets the count to 1, whatever the config says.
        supplied, consumed = supplied and supplied | _COUNT, _COUNT
    yield Built(component, supplied, consumed)
    if component.registry in ("layer", "initializer") or component.info is None:
        return
    plain = component.stock and component.is_a(*_PLAIN_BUILDERS)
    for name, value in component.node.data.items():
        registry = _registry_of(name)
        if registry and isinstance(value.data, (dict, list, tuple)) and _is_built(component, name):
            for node in component.node[name].each():
                # Other builders may have a class of their own for a dict without `type`.
                if node.is_dict and ("type" in node.data or (plain and (node.data or _needs_type(name)))):
                    part = component.beside(node, registry, _default_type(component, name))
                    yield from model_parts(part, _SUPPLIED.get(registry) if plain else None)
    if component.is_stock("MultiTaskHead"):
        for node in component.node["task_heads"].children():
            yield from model_parts(component.beside(node), None) if node.is_dict else ()
    if slot == "model" and component.stock and component.is_a("SingleStageDetector", "TwoStageDetector"):
        yield from _assigners(component)


def _needs_type(slot: str) -> bool:
    """Even an empty dict is built here."""
    return slot in ("backbone", "neck") or slot.startswith("loss")


def _is_built(owner: Component, slot: str) -> bool:
    if slot == "init_cfg":
        return owner.definer("init_weights") in ("BaseModule", "ResNet")
    return owner.hands_on(slot)


def _default_type(owner: Component, slot: str) -> str | None:
    return "ClsDataPreprocessor" if slot == "data_preprocessor" and owner.is_a("ImageClassifier") else None


def _assigners(model: Component) -> Iterator[Built]:
    settings = model.node["train_cfg"]
    for stage in (settings, *settings["rpn"].each(), *settings["rcnn"].each()):
        if stage["assigner"]["type"].given:
            yield Built(model.beside(stage["assigner"], "assigner"), None)
        # A one-stage head with a focal loss never builds its sampler.
        if stage["sampler"]["type"].given and stage is not settings:
            yield Built(model.beside(stage["sampler"], "bbox_sampler"), frozenset(("context",)))


def transform_parts(step: Component) -> Iterator[Built]:
    if step.node.is_dict:
        yield Built(step, _NONE)
    if step.is_stock(*_NESTS_TRANSFORMS):
        for node in _flattened(step.node["transforms"]):
            yield from transform_parts(step.beside(node, "transform"))


def _flattened(node: Node) -> list[Node]:
    return [step for part in node.children() for step in _flattened(part)] if node.is_list else node.each()
