import textwrap

import pytest

BASE = """
class Base:
    def __init__(self, width, depth=50, *, norm=dict(type='BN', groups=(1, 2))): pass
"""
# A class's constructor, then what it accepts, what it requires and what it fixes.
FOLLOWED = {
    "inherited": ("pass", "width depth norm", "width", {}),
    "forwarded": ("def __init__(self, a, **kw): super().__init__(**kw)", "a width depth norm", "a width", {}),
    "own-only": ("def __init__(self, a=1): super().__init__(a, depth=18)", "a", "", {"depth": 18}),
    "keyword": ("def __init__(self, **kw): super().__init__(width=8, **kw)", "depth norm", "", {"width": 8}),
    "positional": ("def __init__(self, *a, **kw): super().__init__(8, *a, **kw)", "depth norm", "", {"width": 8}),
    "old-super": ("def __init__(self, **kw): super(Net, self).__init__(**kw)", "width depth norm", "width", {}),
    "by-name": ("def __init__(self, **kw): Base.__init__(self, 8, **kw)", "depth norm", "", {"width": 8}),
    "popped": ("def __init__(self, **kw): kw.pop('a', 1); super().__init__(**kw)", "a width depth norm", "width", {}),
    "setdefault": (
        "def __init__(self, **kw): kw.setdefault('width', 8); super().__init__(**kw)",
        "width depth norm",
        "",
        {},
    ),
    "assigned": ("def __init__(self, **kw): kw['width'] = 8; super().__init__(**kw)", "width depth norm", "", {}),
    "updated": ("def __init__(self, **kw): kw.update(width=8); super().__init__(**kw)", "width depth norm", "", {}),
    "merged": ("def __init__(self, **kw): kw = {'width': 8, **kw}; super().__init__(**kw)", "width depth norm", "", {}),
}


def net(body):
    return f"{BASE}class Net(Base):\n{textwrap.indent(body, '    ')}\n"


def signature_of(project, source):
    return project.open_with(source).find("model", "mine.Net").signature


@pytest.mark.parametrize(("body", "accepted", "required", "fixed"), FOLLOWED.values(), ids=FOLLOWED)
def test_closed_signatures_say_what_python_does(project, body, accepted, required, fixed):
    signature = signature_of(project, net(body))
    assert signature.closed
    assert set(signature.parameters) == set(accepted.split())
    assert {name for name, parameter in signature.parameters.items() if parameter.required} == set(required.split())
    assert {name: constant.value for name, constant in signature.fixed.items()} == fixed

    namespace = {}
    exec(net(body), namespace)
    least = dict.fromkeys(required.split())
    namespace["Net"](**least)
    namespace["Net"](**dict.fromkeys(accepted.split()))
    too_few = [{name: None for name in least if name != left_out} for left_out in least]
    for keywords in (*too_few, *({**least, extra: None} for extra in ("unknown", *fixed))):
        with pytest.raises(TypeError):
            namespace["Net"](**keywords)


@pytest.mark.parametrize(
    "source",
    [
        net("def __init__(self, **kw): super().__init__(8)"),
        net("def __init__(self, **kw): tidy(kw); super().__init__(**kw)"),
        net("def __init__(self, **kw): kw = tidy(**kw); super().__init__(**kw)"),
        net("def __init__(self, **kw): kw.pop(chosen); super().__init__(**kw)"),
        net("def __init__(self, **kw):\n    if kw:\n        super().__init__(**kw)"),
        net("def __init__(self, **kw):\n    if lazy:\n        return\n    super().__init__(**kw)"),
        net("def __init__(self, **kw): super().__init__(**defaults(), **kw)"),
        net("@wrapped\ndef __init__(self, a): pass"),
        net("def __new__(cls, **kw): pass"),
        "@dataclass\nclass Net:\n    a: int",
        "class Net(metaclass=Meta):\n    def __init__(self, a): pass",
        "from timm import Base\nclass Net(Base):\n    def __init__(self, **kw): super().__init__(**kw)",
        "if new:\n  class Net:\n    def __init__(self, a): pass\nelse:\n  class Net:\n    def __init__(self, b): pass",
        "from timm import Net\nclass Net(Net): pass",
    ],
)
def test_what_cannot_be_followed_is_open_and_requires_nothing(project, source):
    signature = signature_of(project, source)
    assert not signature.closed
    assert not any(parameter.required for parameter in signature.parameters.values())


def test_super_follows_the_method_resolution_order(project):
    mixin = "class Mixin:\n    def __init__(self, a=1, **kw): super().__init__(8, **kw)\n"
    signature = signature_of(project, f"{BASE}{mixin}class Net(Mixin, Base): pass")
    owners = {name: parameter.owner for name, parameter in signature.parameters.items()}
    assert owners == {"a": "Mixin", "depth": "Base", "norm": "Base"}


def test_defaults_keep_their_literal_form(project):
    default = signature_of(project, net("pass")).parameters["norm"].default
    assert (default.value, default.known) == (dict(type="BN", groups=(1, 2)), True)


def test_a_default_given_under_a_condition_is_unknown(project):
    body = "def __init__(self, **kw):\n    if small:\n        kw.setdefault('depth', 18)\n    super().__init__(**kw)"
    assert not signature_of(project, net(body)).parameters["depth"].default.known


def test_a_computed_fixed_value_is_unknown_even_if_a_constant_shares_its_name(project):
    source = "scale = 2\n" + net("def __init__(self, scale, **kw): super().__init__(width=scale, **kw)")
    assert not signature_of(project, source).fixed["width"].known


def test_a_renamed_argument_may_have_either_name(project):
    signature = signature_of(project, net("@deprecated_api_warning({'old': 'new'})\ndef __init__(self, new): pass"))
    assert signature.closed
    assert {name: parameter.required for name, parameter in signature.parameters.items()} == dict(new=False, old=False)


def test_torch_modules_reject_unknown_keywords(project):
    assert signature_of(project, "from torch import nn\nclass Net(nn.Module): pass") == ({}, True, {}, [])


def test_stock_datasets_show_what_they_fix(project):
    fixed = project.open("mmseg", 1).find("dataset", "ADE20KDataset").signature.fixed
    assert (fixed["reduce_zero_label"].value, fixed["img_suffix"].value) == (True, ".jpg")
