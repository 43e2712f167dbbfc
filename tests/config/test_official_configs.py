import pytest

from mmlint.config import BaseFinder, Loader
from tests.config.comparing import disagreements
from tests.mmlab.installation import TOOLBOXES

REJECTED_BY_THE_REAL_LOADER = {"mmcls-0": 2, "mmpretrain-1": 6, "mmdet-3": 4}


def official_configs(mmlab, framework):
    return sorted(path for path in mmlab.official_configs(framework).rglob("*.py") if "_base_" not in path.parts)


@pytest.mark.parametrize("framework", TOOLBOXES)
def test_every_official_config_loads_as_the_real_loader_loads_it(mmlab, framework):
    paths = official_configs(mmlab, framework)
    differences, rejected = disagreements(mmlab, TOOLBOXES[framework].generation, [(path, []) for path in paths])
    assert len(paths) > 200
    assert differences == []
    assert rejected == REJECTED_BY_THE_REAL_LOADER.get(framework, 0)


@pytest.mark.parametrize("framework", TOOLBOXES)
def test_the_generation_of_every_official_config_is_detected(mmlab, framework):
    generation = TOOLBOXES[framework].generation
    loader = Loader(".", BaseFinder(lambda name: str(mmlab.site_packages(generation) / name)))
    configs = [loader.load(str(path)) for path in official_configs(mmlab, framework)]
    assert [config.path for config in configs if config.generation != generation and not config.problems] == []
