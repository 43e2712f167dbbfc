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


def test_configs_are_reported_in_their_order_however_much_there_is_to_read(tmp_path):
    texts = {"a.py": "", "b.py": "model = None", "c.py": ""}
    paths = [str(child_of("mmpretrain1", tmp_path, texts[name], name)) for name in texts]
    result = Linter(Settings(cache=False, data=False)).lint(paths)
    assert [checked.config for checked in result.checked] == paths


def test_an_override_changes_one_use_of_a_variable(tmp_path):
    path = child_of("mmpretrain1", tmp_path, "steps = [dict(size=1)]\nfirst = dict(a=steps)\nsecond = dict(a=steps)")
    root = Linter(Settings(cache=False, cfg_options=("first.a.0.size=2",))).load(str(path)).root
    assert [steps[0]["size"].data for steps in (root["steps"], root["first"]["a"], root["second"]["a"])] == [1, 2, 1]


def test_the_entries_of_a_class_s_own_list_lie_at_each_config_s_type(tmp_path):
    linter = Linter(Settings(cache=False, data=False))
    for name in ("a.py", "b.py"):
        path = str(child_of("mmpretrain1", tmp_path, "train_dataloader = dict(dataset=dict(type='CIFAR10'))", name))
        dataset = linter.describe(linter.load(path)).train.sources[0].dataset
        first = dataset.attribute("METAINFO")["classes"][0]
        assert (first.text, first.span) == ("airplane", dataset.node["type"].span)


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
