"""Lowering any one head's class count in an official config is caught, at that key.

Each kind of head, in each place and on each dataset, is tried once; with MMLINT_EXHAUSTIVE=1, in every config.
"""

import os

import pytest

from mmlint.config.overlay import overlay
from mmlint.engine import Linter, Settings
from tests.command import replaced
from tests.mmlab.installation import TOOLBOXES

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


@pytest.mark.parametrize("framework", TOOLBOXES)
def test_a_lowered_count_is_caught_at_its_key(mmlab, framework, tmp_path):
    python = str(mmlab.python(TOOLBOXES[framework].generation))
    linter = Linter(Settings(data=False, gpus=8, python=python, root=str(tmp_path), select=("classes",)))
    tried, missed = set(), []
    for config in linter.configs([str(mmlab.official_configs(framework))]):
        train = config.root["data"]["train"] if config.generation == 1 else config.root["train_dataloader"]
        datasets = tuple(node["type"].text for node in train.dicts() if node.name in ("train", "dataset", "datasets"))
        for count in counts_in(config):
            kind = (count.key, count.parent["type"].text, datasets, os.environ.get("MMLINT_EXHAUSTIVE") and config.path)
            if kind in tried or config.problems:
                continue
            tried.add(kind)
            result = linter.lint_configs([lowered(config, count)])
            caught = any(finding.at.key == count.key for finding in result.findings)
            # Where the dataset's classes cannot be known without its files, the report has to say so.
            admitted = any(entry.what.startswith("class counts") for entry in result.skipped)
            if not caught and not admitted:
                missed.append(f"{config.path}: {count.path} on {datasets}")
            elif not caught:
                print(f"not checked: {os.path.basename(config.path)}: {count.path} on {datasets}")
    assert len(tried) > 10
    assert missed == []
