"""Each test runs on the standard library's makers of classes too, which shows that it expects the right thing."""

from __future__ import annotations

import copy
import dataclasses
import enum
import functools
import pickle
import types
import typing
from typing import ClassVar

import pytest

from mmlint import records
from mmlint.findings import Finding, Place, Span

STANDARD = types.SimpleNamespace(
    **vars(dataclasses),
    NamedTuple=typing.NamedTuple,
    Enum=enum.Enum,
    auto=enum.auto,
    cached_property=functools.cached_property,
)


@pytest.fixture(params=[records, STANDARD], ids=["ours", "standard"])
def maker(request):
    return request.param


def test_a_named_tuple(maker):
    class Box(maker.NamedTuple):
        left: int
        count: int = 2
        unit = "px"

        @property
        def right(self):
            return self.left + self.count

    box = Box(1)
    assert box == Box(count=2, left=1) == Box._make([1, 2]) == (1, 2)
    assert (box.count, box.right, box.unit, Box._fields) == (2, 3, "px", ("left", "count"))
    assert (repr(box), box._asdict()) == ("Box(left=1, count=2)", {"left": 1, "count": 2})
    assert (box._replace(count=5).right, copy.deepcopy(box).right) == (6, 3)
    for wrong in Box, lambda: Box(1, 2, 3), lambda: Box(1, top=2), lambda: box._replace(top=2):
        with pytest.raises((TypeError, ValueError)):
            wrong()
    for name in "left", "other":
        with pytest.raises(AttributeError):
            setattr(box, name, 0)


def test_an_enum(maker):
    class Side(str, maker.Enum):
        LEFT = "left"
        RIGHT = "right"

        @property
        def letter(self):
            return self.value[0]

    class Speed(maker.Enum):
        SLOW = maker.auto()
        FAST = maker.auto()

    assert list(Side) == ["left", "right"]
    assert (Side.RIGHT.name, Side.RIGHT.letter, type(Side.RIGHT.value)) == ("RIGHT", "r", str)
    assert Side("left") is Side.LEFT is copy.deepcopy(Side.LEFT)
    assert [speed.value for speed in Speed] == [1, 2]
    assert isinstance(Speed.FAST, Speed) and Speed.FAST != 2 and copy.deepcopy(Speed.FAST) is Speed.FAST


def test_a_frozen_dataclass_and_its_heir(maker):
    @maker.dataclass(frozen=True)
    class Part:
        name: str
        width: int = 1
        unit: ClassVar[str] = "px"

        @maker.cached_property
        def area(self):
            return self.width**2

    @maker.dataclass(frozen=True, eq=True)
    class Head(Part):
        classes: int = 4
        width: int = 3

    head = Head("fc")
    assert head.area == 9
    assert len({head, Head("fc", 3, 4), Head("fc", classes=5), Part("fc", 3)}) == 3
    assert repr(head).endswith("Head(name='fc', width=3, classes=4)")
    assert maker.replace(head, width=2).area == dataclasses.replace(head, width=2).area == 4
    assert dataclasses.asdict(head) == {"name": "fc", "width": 3, "classes": 4}
    for wrong in Head, lambda: Head("fc", unit="m"), lambda: maker.replace(head, depth=1):
        with pytest.raises(TypeError):
            wrong()
    with pytest.raises(AttributeError):
        head.width = 2


def test_factories_post_init_and_identity(maker):
    @maker.dataclass
    class Log:
        lines: list = maker.field(default_factory=list)

        def __post_init__(self):
            self.lines.append("start")

    @maker.dataclass(frozen=True, eq=False)
    class Token:
        pass

    first, second = Log(), Log()
    assert first == second
    second.lines = []
    assert (first.lines, Log(["a"]).lines, Log.__hash__) == (["start"], ["a", "start"], None)
    assert len({Token(), Token()}) == 2


def test_a_finding_can_be_pickled():
    finding = Finding("wrong", Place("here", Span("config.py", 1, 2)))
    assert pickle.loads(pickle.dumps(finding)) == finding
