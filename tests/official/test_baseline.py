from pathlib import Path

import pytest

from tests.mmlab.installation import TOOLBOXES
from tests.official.baseline import entries, lint_official

BASELINE = [line for line in Path(__file__).with_name("baseline.txt").read_text().splitlines() if line[:1].isalpha()]


@pytest.mark.parametrize("framework", TOOLBOXES)
def test_the_official_configs_have_exactly_the_known_faults(mmlab, framework):
    result = lint_official(mmlab, framework)
    assert result.failures == []
    assert len(result.checked) > 250
    assert entries(mmlab, framework, result) == {line for line in BASELINE if line.startswith(f"{framework} ")}
