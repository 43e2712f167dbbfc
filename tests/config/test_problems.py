"""One mistake gives one finding, at its place and with its cure."""

from pathlib import Path

import pytest

import mmlint
from tests.config.behaviours import READ_BASE, bases, child
from tests.config.comparing import read, write_files

FIXTURES = Path(__file__).parents[2] / "configs_fixtures"

# The files, then the rule, the place, and words from the message or the cure.
MISTAKES = {
    "bracket": ("a = 1\nb = dict(c=1))", "syntax-error", "config.py:2:14", "missing comma"),
    "Windows path": ("a = 'C:\\Users'", "syntax-error", "config.py:1:", "put an `r`"),
    "byte order mark": ("\ufeffa = 1", "syntax-error", "config.py:1:1", "without BOM"),
    "byte order mark in a base": (bases("_base_ = 'a.py'", a="\ufeffa = 1"), "syntax-error", "a.py:1:1", "without BOM"),
    "Latin-1": ("a = 1\né = 2".encode("latin-1"), "syntax-error", "config.py:2:1", "save it as UTF-8"),
    "NUL": ("a = 1\0", "syntax-error", "config.py:1:", "null"),
    "open YAML": ({"c.yaml": "a: 1\nb: {c: 1,\n  d: 2\n\n"}, "syntax-error", "c.yaml:2:4", "brackets"),
    "open YAML quote": ({"c.yaml": "a: 'x\nb: 2"}, "syntax-error", "c.yaml:1:4", "quotes"),
    "YAML control character": ({"c.yaml": "a: 1\nb: \x01"}, "syntax-error", "c.yaml:2:4", "characters"),
    "JSON": ({"c.json": '{"a": 1,\n "b": \'x\'}'}, "syntax-error", "c.json:2:7", "single quotes"),
    "misspelt name": ("classes = 1\na = clases", "evaluation-error", "config.py:2:5", "`classes`"),
    "name of a base": (child("a = root"), "evaluation-error", "config.py:2:5", "{{_base_.root}}"),
    "key of a base": (child("_base_.model.haed.n = 1"), "evaluation-error", "config.py:2:1", "`head`"),
    "consequences": ("a = b\nc = a + 1\nd = c['x']", "evaluation-error", "config.py:1:5", "`b`"),
    "in a loop": ("for i in range(9):\n    a = {}[i]", "evaluation-error", "config.py:2:9", "KeyError"),
    "in a comprehension": ("a = [{}[i] for i in range(9)]", "evaluation-error", "config.py:1:6", "KeyError"),
    "keyword twice": ("a = dict(b=1, **{'b': 2})", "evaluation-error", "config.py:1:5", "remove one"),
    "missing comma": ("a = [dict(b=1) (2)]", "evaluation-error", "config.py:1:6", "comma"),
    "generator": ("a = [(i for i in 'ab')]", "evaluation-error", "config.py:1:6", "list(...)"),
    "reserved": ("a = 1\ntext = 2", "evaluation-error", "config.py:2:1", "rename"),
    "missing base": ({**child(""), "config.py": "_base_ = ['bsae.py']"}, "missing-base", "config.py:1:11", "`base.py`"),
    "moved base": ({"config.py": "_base_ = 'b.py'", "x/b.py": ""}, "missing-base", "config.py:1:10", "`x/b.py`"),
    "backslash": ({"config.py": "_base_ = r'x\\b.py'", "x/b.py": ""}, "missing-base", "config.py:1:10", "write `/`"),
    "uses of a missing base": ("_base_ = 'x.py'\na = _base_.b\nc = {{_base_.d}}", "missing-base", "config.py:1:10", ""),
    "missing pure base": (READ_BASE + "    from .x import *\na.b = c", "missing-base", "config.py:3:5", "`x.py`"),
    "cycle": (bases("_base_ = 'a.py'", a="_base_ = 'config.py'"), "base-cycle", "a.py:1:10", "config.py -> a.py"),
    "shared": (bases("_base_ = ['a.py', 'b.py']", b="a = 2"), "duplicate-base-key", "config.py:1:19", "rename"),
    "dict over None": (child("model = dict(neck=dict(a=1))"), "merge-conflict", "config.py:2:14", "_delete_=True"),
    "dict over a list": (child("pipeline = dict(a=1)"), "merge-conflict", "config.py:2:1", "whole list of 2"),
    "template": (child("a = {{_base_.modle.head}}"), "misused-template", "config.py:2:5", "`model`"),
    "template in a sum": (
        child("a = {{_base_.root}} + 'x'"),
        "misused-template",
        "config.py:2:5",
        "without the braces",
    ),
    "environment": ("a = '{{$MMLINT_UNSET:}}'", "misused-template", "config.py:1:6", "give a default"),
    "styles": (
        bases("import numpy\n_base_ = 'a.py'\nb = numpy.ones(2)"),
        "mixed-config-styles",
        "config.py:2:1",
        "move",
    ),
}


@pytest.mark.parametrize("name", MISTAKES)
def test_a_mistake_is_located_and_has_a_cure(tmp_path, name):
    files, rule, place, words = MISTAKES[name]
    [problem] = read(tmp_path, files).problems
    span = problem.at.span
    assert problem.rule == rule
    assert f"{Path(span.path).name}:{span.line}:{span.column}".startswith(place)
    assert words in f"{problem.message} {problem.help}"


@pytest.mark.parametrize("option", ["pipeline.5.p=1", "pipeline.0=1", "nothing.a=1", "pair.0.a=1", "a=[1,(2]", "a"])
def test_a_bad_override_is_located_at_its_place_among_the_overrides(tmp_path, option):
    [problem] = read(tmp_path, child(""), options=["n=1", option]).problems
    assert (problem.rule, problem.at.span.line) == ("invalid-cfg-option", 2)
    assert problem.help


@pytest.mark.parametrize("base", ["mmcls0", "mmpretrain1"])
@pytest.mark.parametrize(
    "text",
    [
        "\ufeff_base_ = {base!r}\nmodel = dict(head=dict(num_classes=4))",
        "_base_ = {base!r}\nmodel = dict(head=dict(num_classes=4, num_classes=2))",
        "_base_ = {base!r}\nmodel = dict(head=dict(num_classes=2, num_classes=2, num_classes=2))",
        "_base_ = [{base!r}, 'absent.py']\nother = dict(a={{{{_base_.other}}}})",
        "_base_ = 'absent.py'\nmodel = dict(head=dict(num_classes=4))\ndata = dict(train=dict(classes=['a'] * 4))",
    ],
)
def test_no_rule_adds_a_second_finding(tmp_path, base, text):
    path = write_files(tmp_path, text.format(base=str(FIXTURES / "_base_" / f"{base}.py")))
    findings = mmlint.check(path, root=FIXTURES).findings
    assert len(findings) == 1, [finding.message for finding in findings]
