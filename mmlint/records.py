"""`NamedTuple`, `dataclass` and `Enum` as the standard library has them, but cheap to define.

The standard ones compile source text for each class and each annotation, which would be a third of mmlint's start-up.
These have only the options that mmlint uses. Type checkers see the standard ones, and tests hold the two equal.
"""

import functools
import types
from collections import _tuplegetter

_REQUIRED = object()


TEMPLATES = {}
"""All records of one length share the code of a constructor."""


def template(length):
    if length not in TEMPLATES:
        names = "".join(f"field{index}, " for index in range(length))
        TEMPLATES[length] = eval(f"lambda _own, {names}: finish(_own, ({names}))").__code__
    return TEMPLATES[length]


def _constructor(owner, defaults, finish=tuple.__new__):
    """It calls `finish` with a tuple of the values. `defaults` has every field, with _REQUIRED where there is none."""
    values = tuple([default for default in defaults.values() if default is not _REQUIRED])
    code = template(len(defaults)).replace(co_varnames=("_own", *defaults), co_name=owner)
    return types.FunctionType(code, {"finish": finish}, owner, values or None)


def _show(record, names):
    return f"{type(record).__name__}({', '.join(f'{name}={getattr(record, name)!r}' for name in names)})"


class _Tuple(tuple):
    __slots__ = ()

    @classmethod
    def _make(cls, values):
        return cls(*values)

    def _replace(self, /, **changes):
        changed = tuple.__new__(type(self), map(changes.pop, self._fields, self))
        if changes:
            raise TypeError(f"{type(self).__name__} has no fields {list(changes)}")
        return changed

    def _asdict(self):
        return dict(zip(self._fields, self))

    def __getnewargs__(self):
        return tuple(self)

    def __repr__(self):
        return _show(self, self._fields)


class _TupleMaker(type):
    def __new__(cls, name, bases, namespace):
        if not bases:
            return super().__new__(cls, name, bases, namespace)
        defaults = {field: namespace.get(field, _REQUIRED) for field in namespace["__annotations__"]}
        for place, field in enumerate(defaults):
            namespace[field] = _tuplegetter(place, None)

        def first_call(kind, /, *values, **named):  # most records are never made in one run
            record.__new__ = _constructor(name, defaults)
            return record.__new__(kind, *values, **named)

        namespace.update(__new__=first_call, __slots__=(), __match_args__=tuple(defaults), _fields=tuple(defaults))
        record = type(name, (_Tuple,), namespace)
        return record


class NamedTuple(metaclass=_TupleMaker):
    pass


class _EnumMaker(type):
    def __init__(cls, name, bases, namespace):
        cls._members = {}
        for key, value in namespace.items():
            if key.isupper():
                value = len(cls._members) + 1 if value is _REQUIRED else value
                member = str.__new__(cls, value) if issubclass(cls, str) else object.__new__(cls)
                member.name, member.value = key, value
                setattr(cls, key, cls._members.setdefault(value, member))

    def __call__(cls, value):
        return cls._members[value]

    def __iter__(cls):
        return iter(cls._members.values())


class Enum(metaclass=_EnumMaker):
    def __repr__(self):
        return f"{type(self).__name__}.{self.name}"

    def __reduce_ex__(self, protocol):
        return type(self), (self.value,)


def auto():
    return _REQUIRED


class field:
    def __init__(self, *, default_factory):
        self.default_factory = default_factory


def dataclass(cls=None, *, frozen=False, eq=True):
    if cls is None:
        return functools.partial(dataclass, frozen=frozen, eq=eq)
    defaults = {}
    for base in reversed(cls.__mro__[1:]):
        defaults.update(getattr(base, "_record_defaults", {}))
    for name, annotation in vars(cls).get("__annotations__", {}).items():
        if not annotation.startswith("ClassVar"):
            defaults[name] = getattr(cls, name, _REQUIRED)
            if isinstance(vars(cls).get(name), field):
                delattr(cls, name)
    members = {
        "__init__": _initializer(cls, defaults),
        "__repr__": lambda self: _show(self, defaults),
        "_record_defaults": defaults,
        "__dataclass_fields__": _StandardFields(),
        "__dataclass_params__": types.SimpleNamespace(frozen=frozen, eq=eq),
    }
    if eq:
        members.update(__eq__=_equals, __hash__=_hash if frozen else None)
    if frozen:
        members.update(__setattr__=_refuse, __delattr__=_refuse)
    for name, member in members.items():
        if name not in vars(cls):
            setattr(cls, name, member)
    return cls


def replace(record, /, **changes):
    values = list(map(changes.pop, record._record_defaults, _values(record)))
    return type(record)(*values, **changes)


def _initializer(cls, defaults):
    made = [(name, default) for name, default in defaults.items() if isinstance(default, field)]
    has_more = hasattr(cls, "__post_init__")

    def fill(self, values):
        attributes = self.__dict__
        attributes.update(zip(defaults, values))
        for name, default in made:
            if attributes[name] is default:
                attributes[name] = default.default_factory()
        if has_more:
            self.__post_init__()

    return _constructor(cls.__name__, defaults, fill)


class cached_property:
    """Without the lock that the standard one takes before Python 3.12."""

    def __init__(self, compute):
        self._compute, self.__doc__ = compute, compute.__doc__

    def __get__(self, instance, owner=None):
        if instance is None:
            return self
        value = instance.__dict__[self._compute.__name__] = self._compute(instance)
        return value


def _values(record):
    return tuple(map(record.__dict__.__getitem__, record._record_defaults))


def _equals(record, other):
    return _values(record) == _values(other) if type(record) is type(other) else NotImplemented


def _hash(record):
    return hash(_values(record))


def _refuse(record, name, *_):
    raise AttributeError(f"cannot change {name!r}, since {type(record).__name__} is frozen")


class _StandardFields:
    """Lets callers use `dataclasses.asdict`, `replace` and `fields` on what mmlint returns."""

    def __get__(self, record, owner):
        import dataclasses

        standard = dataclasses.make_dataclass(owner.__name__, owner._record_defaults)
        owner.__dataclass_fields__ = standard.__dataclass_fields__
        return owner.__dataclass_fields__
