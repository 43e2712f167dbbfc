"""Run by a framework's interpreter: prints what a toolbox's registries really hold, as JSON."""

import functools
import importlib
import inspect
import json
import sys

MMENGINE = dict(
    model="MODELS",
    dataset="DATASETS",
    transform="TRANSFORMS",
    metric="METRICS",
    hook="HOOKS",
    optimizer="OPTIMIZERS",
    optim_wrapper="OPTIM_WRAPPERS",
    optim_constructor="OPTIM_WRAPPER_CONSTRUCTORS",
    param_scheduler="PARAM_SCHEDULERS",
    sampler="DATA_SAMPLERS",
    loop="LOOPS",
    runner="RUNNERS",
    task_util="TASK_UTILS",
    initializer="WEIGHT_INITIALIZERS",
)
MMCV = dict(
    model=["{}.models.builder:MODELS"],
    dataset=["{}.datasets.builder:DATASETS"],
    transform=["{}.datasets.builder:PIPELINES"],
    hook=["mmcv.runner:HOOKS"],
    optimizer=["mmcv.runner:OPTIMIZERS"],
    runner=["mmcv.runner:RUNNERS"],
    optim_constructor=[
        "mmcv.runner:OPTIMIZER_BUILDERS",
        "{}.core.builder:OPTIMIZER_BUILDERS",
        "{}.core.optimizers.builder:OPTIMIZER_BUILDERS",
    ],
    sampler=["{}.datasets.builder:SAMPLERS"],
    batch_augment=["{}.models.utils.augment.builder:AUGMENT"],
    assigner=["{}.core.bbox.builder:BBOX_ASSIGNERS"],
    bbox_sampler=["{}.core.bbox.builder:BBOX_SAMPLERS"],
    bbox_coder=["{}.core.bbox.builder:BBOX_CODERS"],
    prior_generator=["{}.core.anchor.builder:PRIOR_GENERATORS"],
    pixel_sampler=["{}.core.seg.builder:PIXEL_SAMPLERS"],
)


def mmcv_registries(toolbox):
    for part in ("apis", "core", "datasets", "models"):
        importlib.import_module(f"{toolbox}.{part}")
    for word, paths in MMCV.items():
        places = (path.format(toolbox).split(":") for path in paths)
        found = [getattr(sys.modules.get(module), variable, None) for module, variable in places]
        if found := [registry for registry in found if registry is not None]:
            yield word, found


def mmengine_registries(toolbox):
    importlib.import_module("mmengine.runner")
    importlib.import_module(f"{toolbox}.utils").register_all_modules()
    module = importlib.import_module(f"{toolbox}.registry")
    for word, variable in MMENGINE.items():
        registry = getattr(module, variable)
        registry.import_from_location()
        yield word, [registry.parent, registry]
    if hasattr(module, "BATCH_AUGMENTS"):
        yield "batch_augment", [module.BATCH_AUGMENTS]


def keywords(function):
    parameters = list(inspect.signature(function).parameters.values())[1:]
    named = [p for p in parameters if p.kind in (p.POSITIONAL_OR_KEYWORD, p.KEYWORD_ONLY)]
    return dict(
        required=[p.name for p in named if p.default is p.empty],
        named=[p.name for p in named],
        defaults={p.name: repr(p.default) for p in named if p.default is not p.empty},
        kwargs=any(p.kind is p.VAR_KEYWORD for p in parameters),
    )


def describe(target):
    if isinstance(target, functools.partial):
        target = target.keywords["transform"]
    if not inspect.isclass(target):
        return None
    metainfo = getattr(target, "METAINFO", None)
    classes = metainfo.get("classes") if isinstance(metainfo, dict) else getattr(target, "CLASSES", None)
    constructors = [base.__init__ for base in target.__mro__ if inspect.isfunction(vars(base).get("__init__"))]
    return dict(
        module=target.__module__,
        lineage=[base.__name__ for base in target.__mro__ if base.__module__ not in ("builtins", "abc", "typing")],
        constructors=[keywords(constructor) for constructor in constructors],
        classes=list(classes) if isinstance(classes, (list, tuple)) else None,
    )


if __name__ == "__main__":
    toolbox, generation = sys.argv[1:]
    registries = list((mmcv_registries if generation == "1" else mmengine_registries)(toolbox))
    held = {
        word: {name: describe(target) for registry in chain for name, target in registry.module_dict.items()}
        for word, chain in registries
    }
    print("\n" + json.dumps(held))
