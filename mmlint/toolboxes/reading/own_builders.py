"""Code of the user's between the config and the constructors: edited builders, and a training function of their own."""

from __future__ import annotations

import functools
from typing import Callable

from mmlint.catalog import Catalog, Change
from mmlint.config import Node
from mmlint.experiment.expectations import Built, Demands, Expectation, Keys
from mmlint.toolboxes.behaviour.changes import where

TRAINERS = ("train_model", "train_segmentor", "train_detector")
BUILDERS = (
    *TRAINERS,
    *"""_dist_train _non_dist_train compat_cfg compat_loader_args compat_runner_args build_dataset _concat_dataset
    build_dataloader build_optimizer build_runner build_classifier build_segmentor build_detector build_backbone
    build_neck build_head build_loss build build_from_cfg""".split(),
)


@functools.lru_cache(maxsize=16)
def edited_builders(catalog: Catalog) -> list[Change]:
    return [change for name in BUILDERS if (change := catalog.changed_function(name))]


def allow_for(change: Change, demands: Demands, root: str, skip: Callable[[str, str], None]) -> Demands:
    """An edit may take out, add or rewrite any key that it mentions, and leaves the others alone."""
    words, why = change.words - {"type"}, where(change, root)
    if not words:
        skip("the arguments and the run's own settings", why)
        return demands._replace(
            built=[Built(entry.component, None, None, None) for entry in demands.built], expectations=(), missing=()
        )

    def mentioned(node: Node) -> bool:
        return node.name in words

    built = []
    for entry in demands.built:
        part = entry.component
        keys = words.intersection(part.node.data) if part.node.is_dict else frozenset()
        if part.type_name in words:  # it may be built in a way of its own
            skip(f"the arguments of `{part.name}`", why)
            built += [Built(part, None, None, None)] if part.info else []
            continue
        for key in sorted(keys):
            if part.info and entry.consumed is not None and key not in entry.consumed and not part.accepts(key):
                skip(f"`{part.node[key].path}`", why)
        built.append(Built(part, *(None if known is None else known | words for known in entry[1:])))
    for required in demands.missing:
        if mentioned(required.node):
            skip(f"`{required.node.path}`", why)
    expectations = []
    for node, shape in demands.expectations:
        if isinstance(shape, Keys):
            allowed = None if shape.allowed is None else (*shape.allowed, *shape.required, *sorted(words))
            expectations.append(Expectation(node, Keys(tuple(k for k in shape.required if k not in words), allowed)))
        elif not mentioned(node):
            expectations.append(Expectation(node, shape))
        elif not node.absent and not shape.fits(node):
            skip(f"`{node.path}`", why)
    missing = [required for required in demands.missing if not mentioned(required.node)]
    return demands._replace(built=built, expectations=expectations, missing=missing)
