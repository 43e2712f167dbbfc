"""Four mutants for each toolbox, from the quickest seeds. `python -m tests.mutation` is the full campaign."""

import pytest

from tests.mutation.campaign import examine
from tests.mutation.mutants import draw_mutants
from tests.mutation.runs import Runs
from tests.mutation.scoreboard import disagreements
from tests.mutation.seeds import load_seeds


@pytest.fixture(scope="module")
def results(mmlab, trainer, tmp_path_factory):
    runs, work = Runs(mmlab, trainer), tmp_path_factory.mktemp("mutants")
    mutants = draw_mutants(load_seeds(runs, official=False, shared=False), random_seed=0, count=24)
    return [examine(mutant, runs, work) for mutant in mutants]


def test_every_mutant_gets_a_report(results):
    assert not list(disagreements([result for result in results if result.lint.failure]))


def test_no_error_on_a_mutant_that_trains(results):
    trained = [result for result in results if result.trained]
    assert trained
    assert not list(disagreements(trained))


def test_most_crashes_are_flagged(results):
    crashed = [result for result in results if result.crashed]
    missed = list(disagreements(crashed))
    assert len(missed) < 0.25 * len(crashed), "\n".join(missed)
