"""Reading a pickle as data. Nothing is imported or called: a call becomes a record of what would be called.

The standard Unpickler, even with a harmless `find_class`, lets a few bytes claim gigabytes or overflow the C stack.
"""

from __future__ import annotations

import pickletools
import warnings
from typing import IO, Any, cast

from mmlint.datasets.facts import Cause
from mmlint.datasets.scanning.files import UnreadableFile
from mmlint.records import NamedTuple

MAX_PICKLE_BYTES = 256 << 20
MAX_OPERATIONS = 3_000_000
MAX_LINE_BYTES = 64 << 10

_MAX_NAME_LENGTH = 128
_MAX_NAMES = 256
_MAX_INTEGER_KEY = 1 << 60
"""Larger integers can be chosen to share one hash, which makes a dict quadratic."""

_LITERALS = frozenset(
    "INT BININT BININT1 BININT2 LONG LONG1 LONG4 FLOAT BINFLOAT STRING BINSTRING SHORT_BINSTRING NONE "
    "UNICODE BINUNICODE SHORT_BINUNICODE BINUNICODE8 BINBYTES SHORT_BINBYTES BINBYTES8 BYTEARRAY8".split()
)
_DICT_TYPES = ("collections.OrderedDict", "collections.defaultdict", "builtins.dict", "__builtin__.dict")


class Global(NamedTuple):
    name: str
    """Module and name: "torch._utils._rebuild_tensor_v2"."""


class Call:
    """An object that unpickling would get from `function(*arguments)`, with what would then be put into it."""

    __slots__ = ("arguments", "function", "items", "state")

    def __init__(self, function: str = "", arguments: tuple[Any, ...] = ()) -> None:
        self.function, self.arguments = function, arguments
        self.state: Any = None
        self.items: dict[Any, Any] | None = None


class _BoundedReader:
    """Keeps a length written in the pickle from becoming an allocation."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file = file
        self._left = MAX_PICKLE_BYTES

    def read(self, count: int) -> bytes:
        self._left -= count
        if self._left < 0:
            raise UnreadableFile(Cause.OVER_LIMIT, f"its pickle claims more than {MAX_PICKLE_BYTES:,} bytes")
        content = self._file.read(count)
        if len(content) < count:
            raise UnreadableFile(Cause.CUT, "it ends inside a pickle")
        return content

    def readline(self) -> bytes:
        line = self._file.readline(MAX_LINE_BYTES)
        self._left -= len(line)
        if len(line) == MAX_LINE_BYTES:
            raise UnreadableFile(Cause.OVER_LIMIT, "its pickle has an overlong line")
        return line


def read_pickle(file: IO[bytes], names: set[str] | None = None) -> Any:
    """The next pickle in the file: built-in values, with `Global` and `Call` standing for everything else.

    `names` gets those of its globals.
    """
    machine = _Machine()
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # Protocol 0 strings may hold invalid escapes.
            for steps, (opcode, argument, _) in enumerate(pickletools.genops(cast("IO[bytes]", _BoundedReader(file)))):
                if steps > MAX_OPERATIONS:
                    raise UnreadableFile(Cause.OVER_LIMIT, f"its pickle has more than {MAX_OPERATIONS:,} operations")
                machine.step(opcode.name, argument)
                if names is not None and opcode.name.endswith("GLOBAL") and len(names) < _MAX_NAMES:
                    names.add(machine.stack[-1].name)
        return machine.stack.pop()
    except (ValueError, IndexError, KeyError, TypeError, OverflowError):
        raise UnreadableFile(Cause.CORRUPT, "it is not a valid pickle") from None


def as_dict(value: Any) -> dict[Any, Any] | None:
    """The items of a dict, or of an object that is filled like one."""
    if isinstance(value, Call):
        return value.items
    return value if isinstance(value, dict) else None


class _Machine:
    def __init__(self) -> None:
        self.stack: list[Any] = []
        self._outer_stacks: list[list[Any]] = []
        self._memo: dict[int, Any] = {}

    def step(self, name: str, argument: Any) -> None:
        if name in _LITERALS:
            self.stack.append(argument)
        elif name in ("BINPUT", "LONG_BINPUT", "PUT"):
            if argument > _MAX_INTEGER_KEY:
                raise ValueError(argument)
            self._memo[argument] = self.stack[-1]
        elif name == "MEMOIZE":
            self._memo[len(self._memo)] = self.stack[-1]
        elif name in ("BINGET", "LONG_BINGET", "GET"):
            self.stack.append(self._memo[argument])
        elif name == "MARK":
            self._outer_stacks.append(self.stack)
            self.stack = []
        elif name in ("APPEND", "APPENDS", "ADDITEMS", "SETITEM", "SETITEMS", "BUILD"):
            items = self._pop_to_mark() if name.endswith("S") else self._pop(2 if name == "SETITEM" else 1)
            _fill(self.stack[-1], name, items)
        elif name == "POP_MARK" or (name == "POP" and not self.stack):
            self._pop_to_mark()
        elif name == "POP":
            self.stack.pop()
        elif name not in ("PROTO", "FRAME", "STOP", "READONLY_BUFFER"):
            value = self._make(name, argument)
            self.stack.append(value)

    def _make(self, name: str, argument: Any) -> Any:
        if name in ("EMPTY_TUPLE", "TUPLE1", "TUPLE2", "TUPLE3"):
            return tuple(self._pop(0 if name == "EMPTY_TUPLE" else int(name[-1])))
        if name == "TUPLE":
            return tuple(self._pop_to_mark())
        if name in ("NEWTRUE", "NEWFALSE"):
            return name == "NEWTRUE"
        if name in ("EMPTY_LIST", "LIST"):
            return self._pop_to_mark() if name == "LIST" else []
        if name in ("EMPTY_DICT", "DICT"):
            return _set_items({}, self._pop_to_mark() if name == "DICT" else [])
        if name == "GLOBAL":
            return Global(argument[:_MAX_NAME_LENGTH].replace(" ", "."))
        if name == "STACK_GLOBAL":
            return Global(".".join(part[:_MAX_NAME_LENGTH] for part in self._pop(2)))
        if name in ("REDUCE", "NEWOBJ", "NEWOBJ_EX"):
            return _call(*self._pop(3 if name == "NEWOBJ_EX" else 2)[:2])
        if name == "DUP":
            return self.stack[-1]
        # What is left is of no interest: sets, old-style instances, tensor storage and out-of-band data.
        if name in ("FROZENSET", "INST", "OBJ"):
            self._pop_to_mark()
        elif name == "BINPERSID":
            self.stack.pop()
        return Call()

    def _pop(self, count: int) -> list[Any]:
        return [self.stack.pop() for _ in range(count)][::-1]

    def _pop_to_mark(self) -> list[Any]:
        items, self.stack = self.stack, self._outer_stacks.pop()
        return items


def _fill(target: Any, name: str, items: list[Any]) -> None:
    if name.startswith("SETITEM"):
        _set_items(target, items)
    elif name != "BUILD" and isinstance(target, list):
        target += items
    elif name == "BUILD" and isinstance(target, Call):
        target.state = items[0]


def _call(function: Any, arguments: Any) -> Any:
    if not isinstance(function, Global) or type(arguments) is not tuple:
        return Call()
    call = Call(function.name, arguments)
    if function.name in _DICT_TYPES:
        # Python 2 passed an OrderedDict its items. They are taken out, so that one list cannot be copied many times.
        pairs = arguments[0] if arguments and isinstance(arguments[0], list) else []
        _set_items(call, [part for key, value in pairs for part in (key, value)])
        pairs.clear()
    return call


def _set_items(target: Any, flat: list[Any]) -> Any:
    if isinstance(target, Call) and target.items is None:
        target.items = {}
    items = as_dict(target)
    if items is None:
        raise TypeError(target)
    for key, value in zip(flat[::2], flat[1::2]):
        # Hashing a tuple could take exponential time, so any key but a plain one is replaced.
        plain = isinstance(key, str) or (isinstance(key, int) and abs(key) < _MAX_INTEGER_KEY)
        items[key if plain else Call()] = value
    return target
