"""Lowers each head's class count in a folder of configs, and sees what mmlint says."""

import os
from typing import NamedTuple

from mmlint.config.overlay import overlay
from mmlint.engine import Linter, Settings
from tests.command import replaced

COUNTS = ("num_classes", "num_things_classes", "num_stuff_classes")
# These count something else than the dataset's classes: stuff labels, boundaries, depth, text tokens, identities.
OTHER_COUNTS = (
    *("FusedSemanticHead", "SCNetSemanticHead", "STDCHead", "VPDDepthHead", "GroundingDINOHead"),
    *("ATSSVLFusionHead", "LinearReIDHead"),
)


def counts_in(config):
    for node in config.root["model"].dicts():
        is_head = node.name.endswith("head") and node.name != "rpn_head" and node["type"].text not in OTHER_COUNTS
        if node["type"].text and (is_head or node.name == "backbone"):
            yield from (node[name] for name in COUNTS if (node[name].integer or 0) > 1)


def lowered(config, count):
    return overlay(config, replaced(config.to_dict(), count.key, count.integer - 1))


class Outcome(NamedTuple):
    caught: list
    admitted: list
    """The dataset's classes cannot be known without its files, and the report says so."""
    missed: list


def lower_counts(folder, root, python=None, *, everywhere=False):
    """Each kind of head, in each place and on each dataset, is tried once, or with `everywhere` in every config."""
    linter = Linter(Settings(data=False, gpus=8, python=python, root=str(root), select=("classes",)))
    tried, outcome = set(), Outcome([], [], [])
    for config in linter.configs([str(folder)]):
        train = config.root["data"]["train"] if config.generation == 1 else config.root["train_dataloader"]
        datasets = tuple(node["type"].text for node in train.dicts() if node.name in ("train", "dataset", "datasets"))
        for count in counts_in(config):
            kind = (count.key, config.root.owner(count)["type"].text, datasets, everywhere and config.path)
            if kind in tried or config.problems:
                continue
            tried.add(kind)
            result = linter.lint_configs([lowered(config, count)])
            caught = any(finding.at.key == count.key for finding in result.findings)
            admitted = any(entry.what.startswith("class counts") for entry in result.skipped)
            entries = outcome.caught if caught else outcome.admitted if admitted else outcome.missed
            entries.append(f"{os.path.basename(config.path)}: {count.path} on {datasets}")
    return outcome
