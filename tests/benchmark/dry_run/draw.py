"""Official configs, one of each of some families, and the memory that the toolboxes publish for them."""

import random
import re
import zlib
from pathlib import Path
from typing import NamedTuple, Optional

import yaml

import mmlint
from tests.benchmark.dry_run.data import DATASETS
from tests.mmlab.installation import TOOLBOXES

_FAMILIES = {"mmcls": 6, "mmpretrain": 6, "mmseg": 12, "mmdet": 12}


class Drawn(NamedTuple):
    framework: str
    path: Path
    published: Optional[float]
    """In bytes."""

    @property
    def name(self):
        return f"{self.framework}/{self.path.parent.name}/{self.path.stem}"

    @property
    def calibrates(self):
        """By the family's name, so that a family is on one side in both generations."""
        return zlib.crc32(self.path.parent.name.encode()) % 2 == 0


def draw(mmlab, framework):
    package, folder = TOOLBOXES[framework].package, mmlab.official_configs(framework)
    rng = random.Random(framework)
    families = sorted(path for path in folder.iterdir() if any(path.glob("*.y*ml")))
    rng.shuffle(families)
    drawn = []
    for family in families:
        models = sorted(_models(family).items())
        rng.shuffle(models)
        # Those with a published figure come first.
        paths = ((family / name, memory) for name, memory in sorted(models, key=lambda model: not model[1]))
        found = next((Drawn(framework, *pair) for pair in paths if _has_data(pair[0], framework, package)), None)
        drawn += [found] if found else []
        if len(drawn) == _FAMILIES[package]:
            break
    return drawn


def _models(family):
    models = {}
    for file in family.glob("*.y*ml"):
        for model in yaml.safe_load(file.read_text("utf-8")).get("Models") or ():
            facts = model.get("Metadata") or {}
            memory = facts.get("Training Memory (GB)") or facts.get("Memory (GB)")
            if model.get("Config"):
                models[Path(model["Config"]).name] = memory * 2**30 if isinstance(memory, (int, float)) else None
    return models


def _has_data(path, framework, package):
    """It trains on the plain form of a dataset that has a stand-in."""
    values = mmlint.load(path, framework).to_dict() if path.is_file() else {}
    data = values.get("train_dataloader") or (values.get("data") or {}).get("train") or {}
    while isinstance(data.get("dataset"), dict):
        data = data["dataset"]
    needs_more = re.search(r"stuffthingmaps|proposal_file|panoptic|semi_anns", str(data))
    return data.get("type") in DATASETS[package] and not needs_more


def without_local_weights(drawn):
    """Overrides for pretrained files that a user would have converted, and that are not here."""
    for node in mmlint.load(drawn.path, drawn.framework).root["model"].walk():
        if (node.text or "").endswith(".pth") and "://" not in node.text:
            key = node.key[:-1] if node.name == "checkpoint" else node.key
            yield f"--cfg-options={'.'.join(map(str, key))}=None"
