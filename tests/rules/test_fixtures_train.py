"""The real frameworks crash on the fixtures that have an error, and finish all the others."""

import pytest

import mmlint
from mmlint.rules import all_rules
from tests.mmlab.trainer import HUNG
from tests.rules.fixtures import FIXTURES, ROOT

# These test the reader itself, so its view of the merged config cannot say which of them are the same.
LOADING = {name.replace("-", "_") for name, rule in all_rules().items() if rule.topic == "loading"}


def cases(*, crashing):
    sampled = set()
    for fixture in FIXTURES:
        if fixture.crashes == crashing:
            marks = [pytest.mark.xdist_group(fixture.framework)]
            if fixture.why_not_trained:
                marks.append(pytest.mark.skip(fixture.why_not_trained))
            elif fixture.kind != "broken" or (fixture.folder in sampled and fixture.folder != "reports"):
                marks.append(pytest.mark.exhaustive)
            else:
                sampled.add(fixture.folder)
            yield pytest.param(fixture, id=str(fixture), marks=marks)


def identity(fixture):
    if fixture.folder in LOADING:
        return fixture.path
    merged = mmlint.load(fixture.path, fixture.framework, cfg_options=fixture.cfg_options).to_dict()
    return fixture.framework, fixture.args, fixture.checkpoint, repr(merged)


@pytest.fixture(scope="module")
def train(trainer):
    """Many mended twins merge to the same config, which is trained once."""
    runs = {}

    def run(fixture):
        key = identity(fixture)
        if key not in runs:
            options = ["--cfg-options", *fixture.cfg_options] if fixture.cfg_options else []
            runs[key] = trainer.train(
                fixture.framework,
                ROOT,
                fixture.path.relative_to(ROOT),
                [*fixture.args, *options],
                checkpoint=fixture.checkpoint,
            )
        return runs[key]

    return run


@pytest.mark.parametrize("fixture", list(cases(crashing=True)))
def test_a_config_with_an_error_crashes(train, fixture):
    run = train(fixture)
    assert not run.finished
    assert run.ending != HUNG
    assert "the test trainer does not download" not in run.log


@pytest.mark.parametrize("fixture", list(cases(crashing=False)))
def test_a_config_without_an_error_finishes(train, fixture):
    run = train(fixture)
    assert run.finished, run.log[-3000:]
