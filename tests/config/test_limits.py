"""Through the real command: past a limit comes a located finding, soon and in bounded memory. Nothing is run."""

import json
import os
import subprocess
import sys

import pytest

from tests.config.comparing import read, write_files
from tests.config.pythons import find_python
from tests.mmlab.installation import CHECKOUT

resource = pytest.importorskip("resource", reason="memory and time are capped with setrlimit")

MEMORY = 2 << 30
CPU_SECONDS = 20
"""Several times what any case needs, so that a slow computer passes."""
LONG_SUM = "a = " + "1+" * 300_000 + "1"


def alias_bomb(entry):
    lines = [f"a{i + 1}: &a{i + 1} {entry.replace('*', f'*a{i}')}" for i in range(40)]
    return {"c.yaml": "\n".join(["a0: &a0 {x: 1}", *lines])}


def chain(length, text):
    return {f"c{i}.py": text.format(next=f"'c{i + 1}.py'") if i < length else "" for i in range(length + 1)}


TOO_LARGE = {
    "range": "a = list(range(10**12))",
    "range in a sum": "a = sum(range(10**30))",
    "nested loops": "for i in range(5000):\n    for j in range(5000):\n        a = i",
    "power": "a = 9**9**9",
    "shift": "a = 1 << 10**12",
    "squaring": "a = 3\nfor i in range(99):\n    a *= a",
    "long number": "a = 0x" + "f" * 1_000_000,
    "repeated string": "a = 'x' * 10**12",
    "doubling string": "a = 'x'\nfor i in range(99):\n    a += a",
    "replace": "a = ('x' * 10**5).replace('x', 'y' * 10**5)",
    "join": "a = ('x' * 10**5).join('y' * 10**5)",
    "strip": "a = ('x' * 10**6).strip('y' * 999_999 + 'x')",
    "zfill": "a = '1'.zfill(10**12)",
    "f-string width": "a = f'{1:{10**10}}'",
    "brace as filler": "s = '}>9999999999'\na = f'{1:{s}}'",
    "format width": "a = '{:\u0669999999999}'.format(1)",
    "percent width": "a = '%.9999999999f' % 1",
    "repeated list": "a = [0] * 10**12",
    "list in itself": "a = []\na.append(a)",
    "dict in itself": "a = {}\na['a'] = a\nb = str(a)",
    "doubling list": "a = [0]\nfor i in range(99):\n    a += a",
    "doubling aliases": "a = [0]\nfor i in range(50):\n    a = [a, a]",
    "many aliases": "a = [0] * 40_000\nb = [a for i in range(40_000)]",
    "aliases of a set": "a = {*range(2000)}\nb = [a] * 600",
    "deep value": "a = 0\nfor i in range(9999):\n    a = [a]",
    "deep Python": "a = " + "[" * 80 + "]" * 80,
    "long sum": LONG_SUM,
    "many signs": "a = " + "-" * 100_000 + "1",
    "deep JSON": {"c.json": '{"a": ' + "[" * 500_000 + "]" * 500_000 + "}"},
    "deep YAML": {"c.yaml": "a: " + "[" * 200_000 + "]" * 200_000},
    "YAML in itself": {"c.yaml": "a: &a [*a]"},
    "YAML aliases": alias_bomb("[*, *, *]"),
    "YAML merges": alias_bomb("{<<: [*, *], y: *, z: *}"),
    "YAML base 60": {"c.yaml": "a: 1" + ":59" * 150_000},
    "huge Python": "a = 1\n" * 500_000,
    "dense Python": "a = [" + "0," * 1_000_000 + "]",
    "huge JSON": {"c.json": '{"a": "' + "x" * 3_000_000 + '"}'},
    "huge YAML": {"c.yaml": "a: 1\n" * 200_000},
    "base chain": chain(300, "_base_ = {next}"),
    "diamonds": {**chain(35, "_base_ = [{next}, {next}]"), "c35.py": "_base_ = 'c0.py'"},
    "one base many times": {"config.py": "_base_ = ['b.py'] * 100_000", "b.py": ""},
}
SLOW = ["nested loops", "doubling list", "doubling aliases", "many aliases", "YAML aliases", "YAML merges"]
"""These use up every step. The others are refused at once, and share one run."""
OTHER_FINDINGS = {
    # The parser of Python 3.8 runs out of stack before it finds the mistake.
    "unclosed brackets": ("a = " + "[" * 100_000, "syntax-error" if sys.version_info >= (3, 9) else "config-too-large"),
    "shared diamonds": ({**chain(35, "_base_ = [{next}, {next}]"), "c35.py": "a = 1"}, "duplicate-base-key"),
    "many missing bases": ("_base_ = [f'{i}.py' for i in range(9999)]", "missing-base"),
    "many mistakes": ("".join(f"name{i} = 1\n" for i in range(9999)) + "a = nmae\n" * 9999, "evaluation-error"),
}


def cap():
    resource.setrlimit(resource.RLIMIT_AS, (MEMORY, MEMORY))
    resource.setrlimit(resource.RLIMIT_CPU, (CPU_SECONDS, CPU_SECONDS))


def findings(folder, *arguments):
    command = [sys.executable, "-m", "mmlint", "--format", "json", *arguments]
    environment = {**os.environ, "PYTHONPATH": str(CHECKOUT)}
    done = subprocess.run(command, cwd=folder, env=environment, preexec_fn=cap, capture_output=True, text=True)
    # The parser of Python 3.8 writes this line itself.
    assert (done.returncode in (0, 1), done.stderr.replace("s_push: parser stack overflow\n", "")) == (True, "")
    return json.loads(done.stdout)["findings"]


@pytest.mark.parametrize("names", [[name for name in TOO_LARGE if name not in SLOW], *zip(SLOW)], ids=["quick", *SLOW])
def test_past_a_limit_comes_one_located_finding(tmp_path, names):
    paths = [write_files(tmp_path / name, TOO_LARGE[name]) for name in names]
    found = [finding for finding in findings(tmp_path, *paths) if finding["rule"] != "base-cycle"]
    assert sorted(os.path.dirname(finding["path"]) for finding in found) == sorted(names)
    assert {finding["rule"] for finding in found} == {"config-too-large"}
    assert all(finding["line"] and finding["column"] for finding in found)


@pytest.mark.parametrize("name", OTHER_FINDINGS)
def test_a_flood_of_mistakes_gives_few_findings(tmp_path, name):
    files, rule = OTHER_FINDINGS[name]
    found = findings(tmp_path, write_files(tmp_path / "a/configs", files))
    assert rule in {finding["rule"] for finding in found}
    assert len(found) <= 25


@pytest.mark.parametrize("version", ["3.8", "3.13"])
def test_a_long_chain_of_operators_crashes_no_parser(tmp_path, version):
    code = "import sys, mmlint.config as c; print(c.Loader('.').load(sys.argv[1]).problems[0].rule)"
    command = [find_python(version), "-c", code, write_files(tmp_path, LONG_SUM)]
    assert subprocess.check_output(command, cwd=CHECKOUT, preexec_fn=cap, text=True) == "config-too-large\n"


def test_a_long_text_in_many_places_takes_no_more_memory(tmp_path):
    text = "s = 'x' * 900_000\nmodel = dict(type='ImageClassifier', backbone=dict(type='ResNet', x=[s] * 100_000))"
    assert "unknown-argument" in {finding["rule"] for finding in findings(tmp_path, write_files(tmp_path, text))}


def test_the_largest_real_class_lists_are_within_the_limits(tmp_path):
    names = [f"类 {index}" for index in range(22_000)]
    text = (
        f"classes = {names!r}\npalette = [(i % 256, 0, 0) for i in range(len(classes))]\na = dict(b=classes, c=palette)"
    )
    config = read(tmp_path, text)
    assert config.problems == ()
    assert config.root["a"]["b"].plain == names


def test_no_config_runs_code_or_writes_a_file(tmp_path):
    write = "open('written', 'w')"
    files = {
        "config.py": f"""\
_base_ = ['tags.yaml', 'other.py']
import os, pathlib, mine
from mine import *
custom_imports = dict(imports=['mine'])
a = {write}, eval("{write}"), os.mkdir('written'), pathlib.Path('written').touch()
b = __import__('os').mkdir('written'), sorted(['written'], key=os.mkdir), list(map(os.mkdir, ['written']))
class Mine:
    c = {write}
exec("{write}")
""",
        "other.py": "c = '{0.__class__.__init__.__globals__}'.format([]), ().__class__.__base__.__subclasses__()",
        "tags.yaml": "d: !!python/object/apply:os.mkdir [written]\ne: !!python/module:mine ''",
        "mine.py": write,
    }
    findings(tmp_path, write_files(tmp_path, files), "--no-cache")
    assert sorted(os.listdir(tmp_path)) == sorted(files)
    root = read(tmp_path, {"other.py": files["other.py"]}).root
    assert [node.unknown for node in root["c"].children()] == [True, True]
