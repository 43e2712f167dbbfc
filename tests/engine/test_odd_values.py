"""No value, however wrong for its key, makes mmlint fail. An unknown one is never the reason for a finding."""

import os
import random

import pytest

from mmlint.config import Unknown
from mmlint.config.overlay import overlay
from mmlint.engine import Linter, Settings
from tests.command import FIXTURES, replaced

ODD_VALUES = [None, -1, 0, 10**30, 2.5, float("nan"), True, "", "a\0b", [], [None], [[1]], ("x", 1), {}, {1: 2}, [{}]]
CONFIGS = sorted(FIXTURES.glob("_base_/*.py")) + sorted(FIXTURES.glob("reports/*_mended.py"))
SAMPLES = 700 if os.environ.get("MMLINT_EXHAUSTIVE") else 40


def lint_with(linter, config, key, value):
    return linter.lint_configs([overlay(config, replaced(config.to_dict(), key, value))])


@pytest.mark.parametrize("path", CONFIGS, ids=lambda path: path.stem)
def test_odd_and_unknown_values(path):
    linter = Linter(Settings(cache=False))
    config = linter.load(str(path))
    read = linter.describe(config).context.vocabulary.read_keys
    keys = [node.key for node in config.root.walk() if node.key and node.key[0] in read]
    chance, faults = random.Random(0), set()
    for _ in range(SAMPLES):
        key, value = chance.choice(keys), chance.choice(ODD_VALUES)
        faults.update(failure.traceback[-330:] for failure in lint_with(linter, config, key, value).failures)
    for key in chance.sample(keys, min(len(keys), SAMPLES // 2)):
        result = lint_with(linter, config, key, Unknown("it is computed"))
        faults.update(failure.traceback[-330:] for failure in result.failures)
        if not result.ok:
            faults.add(f"with {key} unknown: {result.findings[0].message}")
    assert not faults, "\n".join(faults)
