import pytest

from tests.config.behaviours import CLASSIC, OPTIONS, PARTLY_KNOWN, PURE_PYTHON, child
from tests.config.comparing import disagreement, errors_of, false_claim, loader_for, real_outcomes, write_files

BOTH = {name: (files, []) for name, files in {**CLASSIC, **PARTLY_KNOWN}.items()}
BOTH.update({f"option {option}": (child(""), [option]) for option in OPTIONS})
CASES = {1: BOTH, 2: {**BOTH, **{f"pure: {name}": (files, []) for name, files in PURE_PYTHON.items()}}}


def difference(name, real, config):
    if name in PARTLY_KNOWN and not isinstance(real, str) and not errors_of(config):
        return false_claim(real, config.root)
    return disagreement(real, config)


@pytest.mark.parametrize("generation", CASES)
def test_each_behaviour_is_the_real_loaders(mmlab, tmp_path, generation):
    """One batch, as starting a framework costs more than all the cases together."""
    cases, loader = CASES[generation], loader_for(mmlab, generation)
    jobs = [(write_files(tmp_path / str(i), files), options) for i, (files, options) in enumerate(cases.values())]
    outcomes = real_outcomes(mmlab, generation, jobs)
    found = {
        name: difference(name, real, loader.load(str(path), generation, options))
        for name, (path, options), real in zip(cases, jobs, outcomes)
    }
    assert [f"{name}: {text}" for name, text in found.items() if text] == []
