import textwrap

import pytest

from mmlint.catalog import UNKNOWN

SOURCE = """
import copy
import os
from enum import Enum
from elsewhere import Mixin, change, ready
try:
    import extra
    HAS_EXTRA = True
except ImportError:
    HAS_EXTRA = False
MODES = ('sum', 'mean')
PLUGINS = {{}}

class Mode(Enum):
    FAST = 1

class Base:
    sizes = {{**dict.fromkeys(['t', 'tiny'], object), 'base': object}}

    def __init__(self, width=1, **kwargs):
        self._check_width(width)

    def _check_width(self, width):
        assert width > 0
        self.width = width

    def reset(self):
        self.x = 0

    def _init_list(self, items):
        assert items
        items.append(0)

@MODELS.register_module()
class Mine({bases}):
    def __init__(self, x, y=None, **kwargs):
{body}
"""


@pytest.fixture
def check(project):
    def open_class(body, bases="Base"):
        info = project.open_with(SOURCE.format(bases=bases, body=textwrap.indent(body, " " * 8))).find("model", "Mine")
        return lambda complete=True, **given: info.preconditions.rejection(tuple(given), given.get, complete)

    return open_class


@pytest.mark.parametrize(
    ("body", "good", "bad", "code"),
    [
        ("assert 0 <= x <= 1", 1, 2, "0 <= x <= 1"),
        ("assert isinstance(x, float)", 1.0, 1, "isinstance(x, float)"),
        ("assert isinstance(x, (int, tuple))", (1,), [1], "isinstance(x, (int, tuple))"),
        ("assert ready() and x", 1, 0, "x"),
        ("if x not in MODES:\n    raise KeyError", "sum", "max", "x in ('sum', 'mean')"),
        ("assert x.lower() in set(self.sizes)", "T", "s", "x.lower() in ('base', 't', 'tiny')"),
        ("self.n = len(x)\nassert self.n == 2", [1, UNKNOWN], [UNKNOWN], "n == 2"),
        ("assert max(x) < 4", (3,), (), "max(x) < 4"),
        ("for m in x:\n    if m not in ['a']:\n        raise KeyError", ["a"], ["a", "b"], "m in ('a',)"),
        ("if x == 1:\n    pass\nelif x == 2:\n    pass\nelse:\n    raise ValueError", 2, 3, "x == 1 or x == 2"),
        ("assert (x is None) == (y is None)", None, 1, "(x is None) == (y is None)"),
        ("if not x:\n    return\nassert x > 5", 0, 1, "x > 5"),
        ("super().__init__(x - 1)", 2, 1, "width > 0"),
        ("Base.__init__(self, width=x)\nassert self.width < 9", 8, 9, "width < 9"),
        ("change(x)\nassert isinstance(x, tuple)", (1,), "a", "isinstance(x, tuple)"),
        ("self.size = MODES[x]", 1, 2, "MODES[x]"),
        ("for m in x:\n    assert m", [1], 1, "x"),
    ],
)
def test_a_check_tells_good_from_bad(check, body, good, bad, code):
    verdict = check(body)
    assert verdict(x=good) is None
    assert (verdict(x=bad).code, "x" in verdict(x=bad).arguments) == (code, True)
    assert verdict(x=UNKNOWN) is None
    assert verdict(x=good) is None


@pytest.mark.parametrize(
    "body",
    [
        "if ready():\n    assert not x",
        "if ready():\n    return\nassert not x",
        "for _ in ready():\n    return\nassert not x",
        "try:\n    assert not x\nexcept AssertionError:\n    pass",
        "with ready():\n    assert not x",
        "if ready():\n    x = None\nassert not x",
        "x = change(x)\nassert not x",
        "change(x)\nassert not x",
        "x.pop()\nassert not x",
        "z = x\nz.clear()\nassert not x",
        "z = x if ready() else []\nz.clear()\nassert not x",
        "z = []\nif ready():\n    z = x\nassert z is not None\nz.clear()\nassert not x",
        "z = x\nif ready():\n    z = []\nassert z is not None\nz.clear()\nassert not x",
        "z = x\nz += [2]\nassert len(x) == 2",
        "z = [x]\nz[0].clear()\nassert not x",
        "def clear():\n    x.clear()\nclear()\nassert not x",
        "def clear():\n    z.clear()\nz = x\nclear()\nassert not z",
        "self.x = x\nself.reset()\nassert not self.x",
        "self.x = x\nchange(self)\nassert not self.x",
        "self._init_list(x)\nassert len(x) == 2",
        "for item in x:\n    if item:\n        break\n    assert not item",
        "for item in [0, 1]:\n    if item:\n        assert not x\n    x = None",
        "kwargs['width'] = 1\nsuper().__init__(**kwargs)",
        "kwargs.pop('width')\nsuper().__init__(**kwargs)",
        "change(kwargs)\nsuper().__init__(**kwargs)",
        "change(**kwargs)\nself.x = x\nself.x.clear()\nassert not x",
        "z = dict(a=[x, ready])\nz['a'][0].clear()\nassert not x",
        "z = x\nfor item in z:\n    assert item\n    z.clear()\nassert not x",
        "x, y = None, x\nassert not x",
        "assert all(k > 5 for k in x if ready(k))",
        "assert any(k < 5 or k.ready for k in [*x, 9])",
        "assert all(x > 5 for x in sizes)",
        "assert HAS_EXTRA or not x",
        "assert extra is None or not x",
        "assert os.path.exists(x)",
        "assert x[0] in PLUGINS",
        "assert x[0] != Mode.FAST",
        "assert isinstance(x, Mixin)",
        "assert x * 10**12 is None",
        "assert x * 1000000000000 is None",
        "for a in range(4000):\n    for b in range(4000):\n        assert x\nassert not x",
    ],
)
def test_an_uncertain_check_says_nothing(check, body):
    assert check(body)(x=[1], width=0) is None


def test_a_check_on_each_item_is_followed(check):
    verdict = check("assert all(k > 5 for k in x)")
    assert verdict(x=[6, 7]) is None
    assert verdict(x=[6, 5]).code == "all([k > 5 for k in x])"


def test_keywords_reach_the_parent_unless_a_base_is_out_of_sight(check):
    body = "super().__init__(**kwargs)"
    assert check(body)(x=1, width=0).owner == "Base"
    assert check(body, bases="Mixin, Base")(x=1, width=0) is None


def test_a_default_counts_only_if_the_builder_adds_nothing(check):
    verdict = check("assert x is None or y")
    assert verdict(x=1).arguments == {"x", "y"}
    assert verdict(x=1, complete=False) is None


@pytest.mark.parametrize(("passed", "is_rejected"), [("", True), (", **ready()", False)])
def test_an_unpacked_dict_may_hold_what_a_parent_needs(project, passed, is_rejected):
    source = f"""
from elsewhere import ready

class Base:
    def __init__(self, x, y=None):
        assert x or y

@MODELS.register_module()
class Mine(Base):
    def __init__(self, x):
        super().__init__(x{passed})
"""
    checks = project.open_with(source).find("model", "Mine").preconditions
    assert (checks.rejection(("x",), lambda name: 0, True) is not None) == is_rejected


def test_a_remembered_verdict_holds_only_for_the_same_values(check):
    verdict = check("if x:\n    assert y is not True")
    trials = [(0, True), (1, True), (1, 1), (0, True), (1, True)]
    assert [verdict(x=x, y=y) is not None for x, y in trials] == [False, True, False, False, True]
