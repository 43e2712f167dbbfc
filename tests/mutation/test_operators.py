import ast
import random
import runpy

import pytest

from tests.mmlab.installation import TOOLBOXES
from tests.mutation.mutants import OPERATORS, draw_mutants
from tests.mutation.project import NotApplicable, Project, Seed
from tests.mutation.seeds import base_config, with_its_data, with_tutorials
from tests.mutation.sites import pick_site

ALL_OPERATORS = list(dict.fromkeys(operator for operators in OPERATORS.values() for operator in operators))
# The bases name no label lists and no VOC data, which some operators need.
OTHER_DATA = {"mmcls-0": ["data/pets/meta/train.txt", "data/pets/meta/classes.txt"], "mmdet-2": ["data/VOC2007"]}


@pytest.fixture(scope="module")
def seeds():
    """The bases inherit nothing, so Python alone can load them."""
    bases = []
    for framework in TOOLBOXES:
        path = base_config(framework)
        merged = {name: value for name, value in runpy.run_path(str(path)).items() if not name.startswith("__")}
        merged["other_data"] = OTHER_DATA.get(framework)
        bases.append(with_its_data(framework, Project(framework, {"config.py": path.read_bytes()}), merged))
    return with_tutorials(bases, written_by=bases)


def changes(operator, seeds):
    for number, seed in enumerate(seeds * 4):
        try:
            yield seed, operator(seed, random.Random(number))
        except NotApplicable:
            continue


@pytest.mark.parametrize("operator", ALL_OPERATORS, ids=lambda operator: operator.__name__)
def test_operator_is_deterministic_and_changes_something(operator, seeds):
    before = [seed.project.digest for seed in seeds]
    first, second = list(changes(operator, seeds)), list(changes(operator, seeds))
    assert first == second
    assert any(change.project != seed.project for seed, change in first)
    assert [seed.project.digest for seed in seeds] == before


def test_mutants_are_distinct_and_evenly_spread(seeds):
    mutants = list(draw_mutants(seeds, random_seed=1, count=len(TOOLBOXES) * len(OPERATORS)))
    assert len({(mutant.project.framework, mutant.kind) for mutant in mutants}) == len(mutants)
    assert len({item.project.digest for item in (*seeds, *mutants)}) == len(seeds) + len(mutants)


def test_the_random_seed_alone_decides_the_mutants(seeds):
    mutants = list(draw_mutants(seeds, random_seed=1, count=12))
    assert list(draw_mutants(seeds, random_seed=1, count=6)) == mutants[:6]
    assert list(draw_mutants(seeds, random_seed=2, count=12)) != mutants


def test_edits_keep_the_config_valid_python(seeds):
    for mutant in draw_mutants(seeds, random_seed=3, count=96):
        if mutant.kind not in ("file", "name"):  # these may break the syntax on purpose
            assert ast.parse(mutant.project.files[mutant.project.config]).body, mutant.change


def test_a_value_is_changed_in_place_in_a_child_or_on_the_command_line():
    source = "model = dict(name='类别', heads=[dict(num_classes=3)])\n"
    merged = {"model": {"name": "类别", "heads": [{"num_classes": 3}]}}
    seed = Seed("heads", Project("mmseg-1", {"config.py": source.encode()}), merged)
    sites = [pick_site(seed, random.Random(number), lambda site: site.key == "num_classes") for number in range(30)]
    projects = {site.place: site.set(5).project for site in sites}

    assert projects["config.py:1"].files == {"config.py": source.replace("3", "5").encode()}
    child = projects["child config"]
    assert child.files[child.config] == b"_base_ = './config.py'\n\nmodel = dict(heads=[dict(num_classes=5)])\n"
    assert projects["--cfg-options"].args == ["--cfg-options", "model.heads.0.num_classes=5"]
