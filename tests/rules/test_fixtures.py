"""The rules report what the fixtures mark, and nothing else."""

import functools
import hashlib

import pytest

from mmlint.engine import Linter, Settings
from mmlint.findings import Severity
from mmlint.rules import all_rules
from tests.mmlab import make_fixture_data
from tests.rules.fixtures import FIXTURES, ROOT

BROKEN = [fixture for fixture in FIXTURES if fixture.kind == "broken"]
SOUND = [fixture for fixture in FIXTURES if fixture.kind != "broken"]
STATIC_RULES = [name for name, rule in all_rules().items() if rule.topic not in ("running", "environment")]


@pytest.fixture(scope="module")
def lint():
    @functools.lru_cache(maxsize=None)
    def linter(args, checkpoint, cfg_options, gpus, launcher, select):
        return Linter(
            Settings(
                script_args=args,
                checkpoint=checkpoint,
                cfg_options=cfg_options,
                gpus=gpus,
                launcher=launcher,
                cache=False,
                select=select,
            )
        )

    def findings(fixture):
        own = all_rules().get(fixture.folder.replace("_", "-"))
        select = ("all", own.name) if own and own.on_request else None
        result = linter(
            fixture.args, fixture.checkpoint, fixture.cfg_options, fixture.gpus, fixture.launcher, select
        ).lint([str(fixture.path)])
        assert not result.failures, result.failures[0].traceback
        return result.findings

    return findings


def lines_in(fixture, finding):
    spans = [place.span for place in finding.places if place.span.path == str(fixture.path) and place.span.line]
    return {line for span in spans for line in range(span.line, (span.end_line or span.line) + 1)}


@pytest.mark.parametrize("rule", STATIC_RULES)
def test_a_rule_has_a_broken_config_its_mended_twin_and_a_near_miss(rule):
    own = [fixture for fixture in FIXTURES if fixture.folder == rule.replace("-", "_")]
    broken = [fixture for fixture in own if fixture.kind == "broken"]
    assert broken
    for fixture in broken:
        assert rule in [expected.rule for expected in fixture.expected], fixture
    assert {fixture.case for fixture in broken} & {fixture.case for fixture in own if fixture.kind == "mended"}
    assert any(fixture.kind == "near_miss" for fixture in own)


def test_every_folder_belongs_to_a_rule():
    assert {fixture.folder.replace("_", "-") for fixture in FIXTURES} <= {*all_rules(), "reports"}


@pytest.mark.parametrize("fixture", BROKEN, ids=str)
def test_a_broken_config_has_exactly_the_marked_findings(lint, fixture):
    findings = lint(fixture)
    assert findings
    assert sorted((finding.rule, finding.level.value) for finding in findings) == sorted(
        (expected.rule, expected.severity) for expected in fixture.expected
    ), [finding.message for finding in findings]
    for rule, _, line in fixture.expected:
        shown = {number for finding in findings if finding.rule == rule for number in lines_in(fixture, finding)}
        assert line is None or not shown or line in shown


@pytest.mark.parametrize("fixture", SOUND, ids=str)
def test_a_sound_config_has_no_error_or_warning(lint, fixture):
    assert not fixture.expected
    assert [(finding.rule, finding.message) for finding in lint(fixture) if finding.level is not Severity.NOTE] == []


def test_the_script_makes_the_committed_data(tmp_path):
    def digest(path):
        """Image bytes vary with Pillow's codecs."""
        is_image = path.suffix.lower() in (".jpg", ".png", ".gif", ".tiff")
        return None if is_image else hashlib.sha256(path.read_bytes()).hexdigest()

    def data_files(root):
        files = (path for path in root.glob("*/**/*") if path.is_file() and "__pycache__" not in path.parts)
        return {path.relative_to(root): digest(path) for path in files if path.suffix not in (".py", ".yaml")}

    make_fixture_data.write_all(tmp_path)
    assert data_files(tmp_path) == data_files(ROOT)
