import pytest

from tests.config.comparing import disagreement, loader_for, real_outcomes
from tests.mmlab.installation import TOOLBOXES

REJECTED_BY_THE_REAL_LOADER = {"mmcls-0": 2, "mmpretrain-1": 6, "mmdet-3": 4}
SCRIPTS = {"override_category.py"}


def official_configs(mmlab, framework):
    paths = mmlab.official_configs(framework).rglob("*.py")
    return sorted(path for path in paths if "_base_" not in path.parts and path.name not in SCRIPTS)


@pytest.mark.parametrize("step", [pytest.param(1, marks=pytest.mark.exhaustive), 5])
@pytest.mark.parametrize("framework", TOOLBOXES)
def test_official_configs_are_detected_and_load_as_the_real_loader_loads_them(mmlab, framework, step):
    generation, paths = TOOLBOXES[framework].generation, official_configs(mmlab, framework)[::step]
    outcomes = real_outcomes(mmlab, generation, [(path, []) for path in paths])
    loader, differences = loader_for(mmlab, generation), {}
    for path, real in zip(paths, outcomes):
        # A config that cannot be loaded may not show its generation.
        config = loader.load(str(path), generation if isinstance(real, str) else None)
        differences[path] = disagreement(real, config) if config.generation == generation else "the other generation"
    assert len(paths) > 200 / step
    assert {path: difference for path, difference in differences.items() if difference} == {}
    rejected, known = sum(isinstance(real, str) for real in outcomes), REJECTED_BY_THE_REAL_LOADER.get(framework, 0)
    assert rejected == known if step == 1 else rejected <= known
