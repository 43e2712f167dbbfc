import pytest

from tests.mutation.runs import Runs
from tests.mutation.seeds import own_configs, with_its_data

CONFIGS = own_configs()


@pytest.mark.exhaustive
@pytest.mark.parametrize("name", CONFIGS)
def test_seed_trains_and_validates(name, mmlab, trainer):
    runs = Runs(mmlab, trainer)
    seed = with_its_data(name, CONFIGS[name], runs.merged_config(CONFIGS[name]))
    run = runs.train(seed.project)
    assert run.finished, run.log
    assert "(val)" in run.log
