"""Every fix that a rule offers for its own fixtures can be applied."""

import pytest

from mmlint.engine import Linter, Settings
from mmlint.fixes import fix_text
from mmlint.rules import all_rules
from tests.fixes.safety import effect_of_fixes
from tests.rules.fixtures import FIXTURES

BROKEN = [fixture for fixture in FIXTURES if fixture.kind == "broken" and not fixture.cfg_options]


@pytest.fixture(scope="module")
def linter():
    return Linter(Settings(cache=False))


@pytest.mark.parametrize("fixture", BROKEN, ids=str)
def test_no_fix_is_declined_or_left_over(linter, fixture):
    outcome = fix_text(linter, str(fixture.path), fixture.text, unsafe=True)
    assert [(finding.rule, why) for finding, why in outcome.declined] == []
    assert bool(outcome.fixed) == (outcome.content != fixture.text)


@pytest.mark.parametrize("fixture", BROKEN, ids=str)
def test_a_rule_page_states_the_level_of_each_fix(linter, fixture):
    for finding in linter.lint([str(fixture.path)]).findings:
        if finding.fix:
            section = all_rules()[finding.rule].explanation.partition("## Fix safety")[2].strip()
            assert section.startswith("Safe" if finding.fix_is_safe else ("Safe where", "Safe for", "Safe, ", "Unsafe"))


@pytest.mark.parametrize("fixture", BROKEN, ids=str)
def test_safe_fixes_keep_the_types_and_leave_fewer_errors_or_none(linter, fixture):
    if effect := effect_of_fixes(linter, str(fixture.path), fixture.text):
        assert effect.changed_types == []
        assert effect.errors_after < max(effect.errors_before, 1)
