import pytest

from mmlint.findings import Span

BOTH = pytest.mark.parametrize("framework", ["mmcls-0", "mmpretrain-1"])
COMPUTED = "count = int(__import__('subprocess').getoutput('echo 3'))\nmodel = dict(head=dict(num_classes=count))"


@BOTH
def test_a_computed_value_is_checked_at_its_line(check, framework, tmp_path):
    assert check(framework, COMPUTED, select=["head-num-classes"]).findings == []
    (finding,) = check(framework, COMPUTED, select=["head-num-classes"], execute=True).findings
    assert finding.at.span[:2] == (str(tmp_path / "config.py"), 3)


@BOTH
def test_overrides_apply(check, framework):
    assert check(framework, COMPUTED, cfg_options=["model.head.num_classes=4"], execute=True).ok


@BOTH
def test_an_exception_is_located(check, framework, tmp_path):
    (finding,) = check(framework, "x = 1\ny = __import__('json').loads('{')", execute=True, select=["loading"]).findings
    assert (finding.rule, finding.at.span) == ("evaluation-error", Span(str(tmp_path / "config.py"), 4))
    assert finding.message.startswith("JSONDecodeError")


@BOTH
@pytest.mark.parametrize("body", ["x = (", "x = undefined", "model = dict(head=dict(topk=dict(a=1)))"])
def test_a_failure_that_reading_finds_too_is_told_once(check, framework, body):
    assert check(framework, body, execute=True).findings == check(framework, body).findings
