"""Configs that inherit a value share its node and what is worked out from it. That must never change a verdict."""

import random

import pytest

from mmlint.config.revision import Revision
from mmlint.engine import Linter, Settings
from tests.command import FIXTURES, child_of

BASES = sorted(FIXTURES.glob("_base_/*.py"))


def test_a_shared_node_has_the_owners_of_the_config_that_is_asked(tmp_path):
    linter = Linter(Settings(cache=False))
    texts = {"first.py": "model = dict(backbone=dict(depth=34))", "second.py": "model = dict(backbone=dict(depth=50))"}
    first, second = (linter.load(str(child_of("mmpretrain1", tmp_path, texts[name], name))).root for name in texts)
    head = first["model"]["head"]
    assert head is second["model"]["head"]
    assert [root.owner(head)["backbone"]["depth"].data for root in (first, second)] == [34, 50]
    assert [owner.path for owner in second.owners(head["absent"]["deeper"])] == [
        "model.head.absent",
        "model.head",
        "model",
        "",
    ]


@pytest.mark.parametrize("path", BASES, ids=lambda path: path.stem)
def test_variants_get_the_same_verdicts_together_as_alone(path):
    linter = Linter(Settings(root=str(FIXTURES), cache=False))

    def verdicts(key, value):
        revision = Revision(linter.load(str(path)))
        revision.set(key, value)
        result = linter.lint_configs([revision.config])
        return result.findings, result.skipped

    chance, keys = random.Random(0), [node.key for node in linter.load(str(path)).root.walk() if node.key]
    changes = [(key, chance.choice([None, 7, "it's", {}])) for key in chance.sample(keys, 25)]
    together, alone = [verdicts(*change) for change in changes], []
    for change in changes:
        linter.refresh()
        alone.append(verdicts(*change))
    assert together == alone
    assert any(findings for findings, _ in together)
