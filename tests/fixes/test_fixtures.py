"""Every fix that a rule offers for its own fixtures can be applied, and has the level that the rule's page states."""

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
def test_the_fixes_of_a_fixture(linter, fixture):
    path = str(fixture.path)
    offered = [finding for finding in linter.lint([path]).findings if finding.fix]
    for finding in offered:
        level = all_rules()[finding.rule].explanation.partition("## Fix safety")[2].strip()
        assert level.startswith("Safe" if finding.fix_is_safe else ("Safe where", "Safe for", "Safe, ", "Unsafe"))
    if offered:
        outcome = fix_text(linter, path, fixture.text, unsafe=True)
        assert [(finding.rule, why) for finding, why in outcome.declined] == []
        assert outcome.fixed and outcome.content != fixture.text
    if any(finding.fix_is_safe for finding in offered):
        effect = effect_of_fixes(linter, path, fixture.text)
        assert effect.changed_types == []
        assert effect.errors_after < max(effect.errors_before, 1)
