"""What is not evaluated becomes unknown, with all that it could have changed, and no more."""

import pytest

from tests.config.comparing import false_claim, read, read_text

START = "_base_ = []\nimport copy, os\nmaybe = os.getpid() > 0\nkept = [1]\nn = 1\nd = dict(a=dict(b=1))\nitems = [d]\n"
CHANGES = [
    "if maybe:\n    n = 2",
    "if maybe:\n    d['a']['b'] = 2",
    "if maybe:\n    del n",
    "if maybe:\n    items += [2]",
    "if maybe:\n    alias = d.get('a')\n    alias['b'] = 2",
    "if not maybe:\n    d = {}\nd['c'] = 2",
    "row = [1, 2, 3]\ntaken = [row.pop() for i in row]",
    "while n < 3:\n    n += 1",
    "try:\n    n = 2\nexcept ValueError:\n    pass",
    "for n in range(5):\n    if maybe:\n        break",
    "for n in range(5):\n    try:\n        break\n    finally:\n        pass",
    "for entry in sorted(items, key=len):\n    entry['c'] = 2",
    "for entry in items:\n    if len(items) < 3:\n        items.append(n)",
    "row = [1, 2]\nfor n in row:\n    row[1] = 7",
    "alias = d if maybe else None\nalias['c'] = 2",
    "alias = d['a' if maybe else 'z']\nalias.clear()",
    "alias = max([items, []])\nalias.append(2)",
    "def f():\n    return 3\nn = f()",
    "def f():\n    global n\n    n = 2\nf()",
    "def f():\n    global n\n    n = 2\ng = f\ng()",
    "def f(x):\n    x['c'] = 2\nf(d)",
    "def f(d=d):\n    d['c'] = 2\nf()",
    "def f():\n    return d\nf()['c'] = 2",
    "def f():\n    d['c'] = 2\ndef g():\n    f()\ng()",
    "def f(len):\n    len(items)\nf(list.clear)",
    "row = [2, 1]\nrow.sort()\nd.setdefault('c', 2)",
    "alias = copy.copy(d)\nalias['a']['b'] = 2",
    "f = lambda: items.pop()\nf()",
    "class A:\n    d['c'] = 2",
    "exec('n = 2')",
    "globals()['n'] = 2",
    "(n := 2)",
    "d['a' if maybe else 'z'] = 2",
    "items *= 2",
    "s = {1}\nt = [s]\ns.add(2)",
    "s = {1}\nt = s\ns |= {2}",
    "pairs = zip([1], [2])\nfirst = list(pairs)\nsecond = list(pairs)",
    "twice = copy.deepcopy([d, d])\ntwice[0]['c'] = 2",
    "rows = [[], []]\nrows[len(items.pop())] += [3]",
]
LOCAL_NAMES = [
    "def f():\n    n = 2\n    scratch = 3\n    return n\nr = f()",
    "def f(part, n):\n    part['c'] = n\n    return part\nr = f({}, 2)",
    "def f():\n    for n in range(2):\n        found = []\n        found.append(n)\n    import sys as d\nr = f()",
    "def f():\n    def d():\n        scratch = 1\n    return 1\nr = f()",
    "class A:\n    n = 2\n    scratch = 3\nr = A.n",
    "r = [n for n in os.listdir('.')]",
    "r = os.getenv('X', len(items))",
]


def run(text):
    names = {}
    exec(text, names)
    return {
        key: value
        for key, value in names.items()
        if key[0] != "_" and not callable(value) and not hasattr(value, "__spec__")
    }


@pytest.mark.parametrize("code", CHANGES)
def test_a_change_that_is_not_followed_leaves_no_stale_value(code):
    config = read_text(START + code)
    assert config.problems == ()
    assert false_claim(run(START + code), config.root) is None


@pytest.mark.parametrize("code", LOCAL_NAMES)
def test_local_names_neither_leak_nor_spoil(code):
    values = read_text(START + code).to_dict()
    assert list(values) == ["maybe", "kept", "n", "d", "items", "r"]
    assert [values[name] for name in ("kept", "n", "d")] == [[1], 1, dict(a=dict(b=1))]


def test_what_an_unevaluated_statement_does_not_name_stays_known():
    root = read_text(START + "if maybe:\n    d['a'] = 2").root
    assert root["d"]["a"].unknown
    assert root["kept"].plain == [1]


@pytest.mark.parametrize(
    "start",
    [
        "_base_ = 'absent.py'",
        "_base_ = 'broken.py'",
        "_base_ = 'mmdet::a.py'",
        "import numpy\n_base_ = 'base.py'",
        "_base_ = 'pure.py'",
    ],
)
def test_over_a_base_that_is_not_read_dicts_are_open(tmp_path, start):
    files = {
        "config.py": f"{start}\nmodel = dict(head=dict(n=4), neck=dict(_delete_=True, a=1))",
        "base.py": "model = dict(type='Net')",
        "broken.py": "model = dict(",
        "pure.py": "with read_base():\n    from .base import *",
    }
    config = read(tmp_path, files)
    model = config.root["model"]
    assert len(config.problems) <= 1
    assert config.root["optimizer"].unknown
    assert model["type"].unknown
    assert model["head"]["type"].unknown
    assert model["head"]["n"].integer == 4
    assert model["neck"]["type"].absent


def test_text_with_undecodable_bytes_is_unknown(tmp_path):
    root = read(tmp_path, "classes = ['苹果', 'dog']".encode("gbk")).root
    assert root["classes"][0].unknown
    assert root["classes"][1].text == "dog"
