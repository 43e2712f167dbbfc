"""Reading plain data from its lines must give what Python's parser and the evaluator give, places included."""

import random
import subprocess
import sys
from unittest import mock

import pytest

from mmlint.config.python.plain import plain_statements
from mmlint.config.python.statements import Parsed
from mmlint.config.source import SourceText
from tests.config.comparing import loader_for, read_text, write_files
from tests.config.test_fuzz import SCALE
from tests.config.test_official_configs import official_configs
from tests.mmlab.installation import TOOLBOXES

SOUND = """# a comment
_base_ = []
size = (224, -1)  # another
names = ['a', "it's", '', ]
data = dict(
    scale=size, rate=1e-3 * 4 / 2,

    steps=[dict(type='Resize', keep=True), names, (0.5,), ()],
    keys={'.a': dict(n=0), "b": {}},
    root=None)
last = data
"""
PIECES = [
    *"()[]{},=#'\"\\\n\t -.;:*_0e1a",
    *("dict(", "dict", "\n    ", "'" * 3, '"' * 3, "\\\n", "\f", "\0", "é", "size", "names", "_base_", "None", "class"),
    *("inf", "007", "1_0", "0x1", "0xf", "1j", "__debug__", "__name__", "a=1", "'k': ", " * 2", " / 0", " * 1e308"),
    *("\nsize = 2\n", "\ndel size\n", "\npass\n", "\nif 1:", "\nelse:", "\ndict = list\n", "\ndef dict(**k): pass\n"),
    *("\nimport torch\n", "\nx = 1 + 1\n", "\nnames.append(1)\n", "\nglobals()\n", "\n(dict := 1)\n"),
    *("{{fileBasename}}", "\ny = 'a' 'b'\n", " * inf"),
]


def described(value):
    if value is None:
        return None
    data = value.data
    if isinstance(data, dict):
        inside = [(key, described(entry)) for key, entry in data.items()]
    else:
        inside = list(map(described, data)) if isinstance(data, (list, tuple)) else repr(data)
    traits = type(data), getattr(data, "open", None), getattr(data, "why", None)
    return traits, inside, value.span, value.key_span, value.uses, described(value.replaced)


def outcome(config):
    return described(config.root.value), config.problems, config.variables_read, config.pure_python, config.bases


def by_parser():
    return mock.patch("mmlint.config.files.plain_statements", return_value=None)


def taken(text):
    statements = plain_statements(SourceText("config.py", text, []))
    return [statement.name for statement in statements or () if not isinstance(statement, Parsed)]


def assert_read_alike(text):
    for generation in (1, 2):
        quick = outcome(read_text(text, generation))
        with by_parser():
            assert quick == outcome(read_text(text, generation)), text


@pytest.mark.parametrize(
    ("text", "names"),
    [
        (SOUND, ["_base_", "size", "names", "data", "last"]),
        ("a = 6 / 4\nb = a * 2\nc = [b]\nd = [a]\n", ["a", "d"]),
        ("a = (1)\nb = 1,\nc = 2\nd = (c, c)\n", ["c"]),
        ("a = dict(k=1, k=2)\n", []),
        ("a = 1 / 0\nb = {1}\nc = {'k': 1, 'k': 2}\nd = {'k': 2 * 3}\ne = {'k': d}\n", ["d"]),
        ("a = '''\nb = 1\n'''\n", []),
        ("a = max(\nb = 1\n)\n", []),
        ("a = 1\n  b = 2\n", []),
        ("dict = list\na = dict()\n", []),
        ("a = 1\ndel a\nb = a\n", []),
        ("a = 'x.py'\n_base_ = [a]\n", ["a"]),
        ("import torch\n_base_ = []\n", []),
        ("a = " + "[\n" * 300 + "]\n" * 300, []),
        ("a = " + "[" * 120 + "]" * 120 + "\n", []),
    ],
)
def test_only_what_is_certainly_plain_is_taken(text, names):
    assert taken(text) == names
    assert_read_alike(text)


def test_edited_files_are_read_alike():
    rng, quick = random.Random(0), 0
    for _ in range(1500 * SCALE):
        text = SOUND
        for _ in range(rng.randint(1, 3)):
            place = rng.randrange(len(text))
            text = text[:place] + rng.choice(PIECES) * (rng.random() < 0.8) + text[place + rng.choice((0, 0, 1, 4)) :]
        assert_read_alike(text)
        quick += bool(taken(text))
    assert quick > 150 * SCALE


@pytest.mark.parametrize("step", [pytest.param(1, marks=pytest.mark.exhaustive), 20])
@pytest.mark.parametrize("framework", TOOLBOXES)
def test_official_configs_are_read_alike(mmlab, framework, step):
    generation = TOOLBOXES[framework].generation
    quick, parsing = loader_for(mmlab, generation), loader_for(mmlab, generation)
    for path in map(str, official_configs(mmlab, framework)[::step]):
        with by_parser():
            parsed = outcome(parsing.load(path, generation))
        assert outcome(quick.load(path, generation)) == parsed, path


@pytest.mark.parametrize(("text", "parses"), [(SOUND, False), ("a = 1 + 1\n", True)])
def test_the_parser_is_imported_only_where_it_is_needed(tmp_path, text, parses):
    script = "import sys, mmlint.config; mmlint.config.Loader('.').load(sys.argv[1]); print('ast' in sys.modules)"
    ran = subprocess.run([sys.executable, "-c", script, write_files(tmp_path, text)], capture_output=True, text=True)
    assert ran.stdout == f"{parses}\n", ran.stderr
