"""The registry variables behind each generation-neutral word."""

from __future__ import annotations

ANY = "any"
"""Every registry at once, for a place in a config where only the class that reads it knows which one applies."""

_TASKS = ("assigner", "bbox_sampler", "bbox_coder", "prior_generator", "pixel_sampler")

# A scope uses the first of these variables that it has.
MMENGINE: dict[str, tuple[str, ...]] = {
    "model": ("MODELS",),
    "layer": ("MODELS",),
    "initializer": ("WEIGHT_INITIALIZERS",),
    "dataset": ("DATASETS",),
    "transform": ("TRANSFORMS",),
    "metric": ("METRICS",),
    "evaluator": ("EVALUATOR", "EVALUATORS"),
    "hook": ("HOOKS",),
    "optimizer": ("OPTIMIZERS",),
    "optim_wrapper": ("OPTIM_WRAPPERS",),
    "optim_constructor": ("OPTIM_WRAPPER_CONSTRUCTORS",),
    "param_scheduler": ("PARAM_SCHEDULERS",),
    "sampler": ("DATA_SAMPLERS",),
    "loop": ("LOOPS",),
    "runner": ("RUNNERS",),
    "log_processor": ("LOG_PROCESSORS",),
    "visualizer": ("VISUALIZERS",),
    "vis_backend": ("VISBACKENDS",),
    "batch_augment": ("BATCH_AUGMENTS", "MODELS"),
    **dict.fromkeys(("task_util", *_TASKS), ("TASK_UTILS",)),
}

# All of these are searched, in the toolbox and in those that it builds on.
MMCV: dict[str, tuple[str, ...]] = {
    # Early releases have a registry for each kind of part; later ones make them aliases of MODELS.
    "model": (
        *("MODELS", "BACKBONES", "NECKS", "HEADS", "LOSSES", "ROI_EXTRACTORS", "SHARED_HEADS"),
        *("CLASSIFIERS", "SEGMENTORS", "DETECTORS"),
    ),
    "layer": (
        *("CONV_LAYERS", "NORM_LAYERS", "ACTIVATION_LAYERS", "PADDING_LAYERS", "UPSAMPLE_LAYERS", "PLUGIN_LAYERS"),
        *("DROPOUT_LAYERS", "LINEAR_LAYERS", "POSITIONAL_ENCODING", "ATTENTION", "FEEDFORWARD_NETWORK"),
        *("TRANSFORMER", "TRANSFORMER_LAYER", "TRANSFORMER_LAYER_SEQUENCE"),
    ),
    "initializer": ("INITIALIZERS",),
    "dataset": ("DATASETS",),
    "transform": ("PIPELINES",),
    "hook": ("HOOKS",),
    "optimizer": ("OPTIMIZERS",),
    "optim_constructor": ("OPTIMIZER_BUILDERS",),
    "sampler": ("SAMPLERS",),
    "runner": ("RUNNERS",),
    "batch_augment": ("AUGMENT",),
    "assigner": ("BBOX_ASSIGNERS",),
    "bbox_sampler": ("BBOX_SAMPLERS",),
    "bbox_coder": ("BBOX_CODERS",),
    "prior_generator": ("PRIOR_GENERATORS", "ANCHOR_GENERATORS"),
    "pixel_sampler": ("PIXEL_SAMPLERS",),
    "task_util": (
        *("BBOX_ASSIGNERS", "BBOX_SAMPLERS", "BBOX_CODERS", "PRIOR_GENERATORS", "ANCHOR_GENERATORS"),
        *("PIXEL_SAMPLERS", "IOU_CALCULATORS", "MATCH_COST"),
    ),
}
