"""Lowering any one head's class count in an official config is caught, at that key."""

import os

import pytest

from tests.mmlab.installation import TOOLBOXES
from tests.official.lowering import lower_counts


@pytest.mark.parametrize("framework", TOOLBOXES)
def test_a_lowered_count_is_caught_at_its_key(mmlab, framework, tmp_path):
    python, everywhere = str(mmlab.python(TOOLBOXES[framework].generation)), "MMLINT_EXHAUSTIVE" in os.environ
    outcome = lower_counts(mmlab.official_configs(framework), tmp_path, python, everywhere=everywhere)
    print(f"caught {len(outcome.caught)}; not checked:", *outcome.admitted, sep="\n")
    assert len(outcome.caught) > 10
    assert outcome.missed == []
