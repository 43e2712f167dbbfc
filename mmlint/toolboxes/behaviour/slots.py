"""Which dicts inside a model are built, and from which registry."""

from __future__ import annotations

import functools
from typing import Iterator, Sequence

from mmlint.config.node import shared
from mmlint.experiment.components import Component
from mmlint.experiment.expectations import Built
from mmlint.toolboxes.behaviour import heads, models
from mmlint.toolboxes.behaviour.record import Behaviour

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
_PLAIN_BUILDERS = Behaviour(
    """ImageClassifier EncoderDecoder SingleStageDetector TwoStageDetector StandardRoIHead CascadeRoIHead AnchorHead
    AnchorFreeHead BBoxHead BaseDecodeHead ClsHead""",
    "__init__ _init_decode_head _init_auxiliary_head init_bbox_head init_mask_head",
    check="the arguments of the parts",
    family=True,
)
_INITIALISES = Behaviour("BaseModule ResNet", "", defines="init_weights")
_CONSUMED = {
    "loss_cls": frozenset(("bg_cls_weight",)),  # DETRHead
    "init_cfg": frozenset(("override",)),
}
# A builder that is not known may rewrite the arguments of a model's part. These it only adds to.
_BUILT_AS_WRITTEN = ("prior_generator", "bbox_coder", "assigner", "bbox_sampler", "pixel_sampler")
_NONE: frozenset[str] = frozenset()
_SUPPLIED = {"model": _PASSED_DOWN, "prior_generator": _NONE, "bbox_coder": _NONE}
_COUNT, _WIDTH = frozenset(("num_classes",)), frozenset(("out_channels",))


@functools.lru_cache(maxsize=None)
def _registry_of(slot: object) -> str | None:
    if not isinstance(slot, str):
        return None
    if slot.endswith(("_head", "_roi_extractor")) or slot.startswith("loss_"):
        return "model"
    return _REGISTRIES.get(slot)


@shared
def model_parts(component: Component, supplied: frozenset[str] | None = _PASSED_DOWN) -> Sequence[Built]:
    return list(_parts(component, supplied))


def _parts(component: Component, supplied: frozenset[str] | None) -> Iterator[Built]:
    slot = component.node.name
    # A layer's keys go to a torch class whose arguments depend on where it is used.
    consumed = None if component.registry == "layer" else _CONSUMED.get(slot, _NONE)
    if slot == "rpn_head" and component.catalog.generation == 2:
        # mmdet 3 sets the count to 1, whatever the config says.
        supplied, consumed = supplied and supplied | _COUNT, _COUNT
    # `out_channels` has a rule of its own.
    rewritten = _WIDTH if component in heads.DECODES else _NONE
    as_written = supplied is not None or component.registry in _BUILT_AS_WRITTEN
    yield Built(component, supplied, consumed, rewritten if as_written else None)
    if component.registry in ("layer", "initializer") or component.info is None:
        return
    plain = component in _PLAIN_BUILDERS
    for name, value in component.node.data.items():
        registry = _registry_of(name)
        if registry and isinstance(value.data, (dict, list, tuple)) and _is_built(component, name):
            for node in component.node[name].each():
                # Other builders may have a class of their own for a dict without `type`.
                if node.is_dict and ("type" in node.data or (plain and (node.data or _needs_type(name)))):
                    default = default_preprocessor(component) if name == "data_preprocessor" else None
                    part = component.beside(node, registry, default)
                    yield from model_parts(part, _SUPPLIED.get(registry) if plain else None)
    if component in heads.MULTI_TASK:
        for node in component.node["task_heads"].children():
            yield from model_parts(component.beside(node), None) if node.is_dict else ()
    if slot == "model" and component in models.STAGED_DETECTOR:
        yield from _assigners(component)


def _needs_type(slot: str) -> bool:
    """Even an empty dict is built here."""
    return slot in ("backbone", "neck") or slot.startswith("loss")


def _is_built(owner: Component, slot: str) -> bool:
    if slot == "init_cfg":
        return owner in _INITIALISES
    return owner.hands_on(slot)


def default_preprocessor(model: Component) -> str | None:
    return next((name for kind, name in models.DEFAULT_PREPROCESSOR.items() if model in kind), None)


def _assigners(model: Component) -> Iterator[Built]:
    settings = model.node["train_cfg"]
    for stage in (settings, *settings["rpn"].each(), *settings["rcnn"].each()):
        if stage["assigner"]["type"].given:
            yield Built(model.beside(stage["assigner"], "assigner"), None)
            costs = stage["assigner"]["match_costs"].each() if model.beside(stage["assigner"], "assigner").stock else ()
            yield from (Built(model.beside(cost, "task_util"), None) for cost in costs if cost.is_dict)
        # A one-stage head with a focal loss never builds its sampler.
        if stage["sampler"]["type"].given and stage is not settings:
            yield Built(model.beside(stage["sampler"], "bbox_sampler"), frozenset(("context",)))
