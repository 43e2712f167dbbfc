"""Knowledge of the toolboxes stays in `mmlint.toolboxes`, and configs do not influence each other."""

import ast
import dataclasses
import importlib
import re
from collections import Counter

import pytest

import mmlint
from mmlint.catalog.snapshot import PARTIAL, PINNED, load_snapshot
from tests.command import child_of
from tests.mmlab.installation import CHECKOUT

PACKAGE = CHECKOUT / "mmlint"
NEUTRAL = sorted(path for name in ("experiment", "rules") for path in (PACKAGE / name).rglob("*.py"))
SNIFFING = {"generation", "version", "release", "package", "lineage", "is_a", "definer"}
OWN_MODEL = """
from mmpretrain.models import ImageClassifier
from mmpretrain.registry import MODELS

@MODELS.register_module()
class Mine(ImageClassifier):
    def __init__(self, **kwargs):
        kwargs['backbone']['depth'] = 18
        super().__init__(**kwargs)
"""


@pytest.fixture(scope="module")
def class_names():
    pinned = [(name, generation) for generation, names in PINNED.items() for name in names if name not in PARTIAL]
    registered = (entry for package in pinned for entry in load_snapshot(*package).summary.registrations)
    return {entry.name for entry in registered if entry.target and entry.target.endswith(f":{entry.name}")}


def leaks(source, class_names):
    tree = ast.parse(source)
    documentation = {node.value for node in ast.walk(tree) if isinstance(node, ast.Expr)}
    for node in ast.walk(tree):
        if isinstance(node, ast.Constant) and isinstance(node.value, str) and node not in documentation:
            yield from (word for word in re.findall(r"\b[A-Z]\w+", node.value) if word in class_names - {"VOC"})
        elif isinstance(node, ast.Attribute) and node.attr in SNIFFING:
            yield f".{node.attr}"
        elif isinstance(node, ast.Call) and getattr(node.func, "attr", "") == "accepts":
            yield from (f"accepts({word.value})" for word in node.args if isinstance(word, ast.Constant))


@pytest.mark.parametrize("path", NEUTRAL, ids=lambda path: str(path.relative_to(PACKAGE)))
def test_rules_and_experiments_name_no_class_and_sniff_no_release(path, class_names):
    assert list(leaks(path.read_text("utf-8"), class_names)) == []


@pytest.mark.parametrize("source", ["x = name == 'RandomFlip'", "x = run.config.generation", "step.accepts('size')"])
def test_such_a_leak_is_noticed(source, class_names):
    assert len(list(leaks(source, class_names))) == 1


def test_the_types_of_an_experiment_are_frozen():
    paths = (path.relative_to(CHECKOUT).with_suffix("") for path in (PACKAGE / "experiment").rglob("[a-z]*.py"))
    values = [value for path in paths for value in vars(importlib.import_module(".".join(path.parts))).values()]
    kinds = [kind for kind in values if isinstance(kind, type) and dataclasses.is_dataclass(kind)]
    assert kinds
    assert [kind for kind in kinds if not kind.__dataclass_params__.frozen] == []


def test_no_class_name_is_used_twice():
    names = Counter(
        name for path in PACKAGE.rglob("*.py") for name in re.findall(r"(?m)^class ([A-Z]\w*)", path.read_text("utf-8"))
    )
    assert [name for name, count in names.items() if count > 1] == []


def test_configs_checked_together_get_what_each_gets_alone(tmp_path):
    """The first is clean, as its own model may supply what the backbone lacks. The second's model does not."""
    child_of("mmpretrain1", tmp_path, "model = dict(backbone=dict(_delete_=True, type='ResNet'))", "base.py")
    (tmp_path / "mine.py").write_text(OWN_MODEL)
    texts = {"a.py": "custom_imports = dict(imports=['mine'])\nmodel = dict(type='Mine')", "b.py": ""}
    for name, text in texts.items():
        (tmp_path / name).write_text(f"_base_ = 'base.py'\n{text}\n")

    def verdicts(*names):
        result = mmlint.check([tmp_path / name for name in names], root=tmp_path, data=False)
        return {(config, f.rule, f.message) for f in result.findings for config in (f.config, *f.also_in)}

    alone = set().union(*map(verdicts, texts))
    assert alone
    assert verdicts(*texts) == verdicts(*reversed(list(texts))) == alone
