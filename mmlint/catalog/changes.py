"""Finds where the code that runs for a method is not that of a published release."""

from __future__ import annotations

from collections import Counter
from typing import Callable, Iterable, Iterator, Mapping, Sequence

from mmlint.catalog.ancestor import Ancestor, definers, following
from mmlint.catalog.checks.logic import mentions
from mmlint.catalog.history.members import RETURNS, Member
from mmlint.catalog.history.published import History, Version, load_history
from mmlint.catalog.summary import is_framework_name


def changed_definer(mro: Sequence[Ancestor], method: str) -> Ancestor | None:
    """The first class whose `method` runs, at once or through `super()`, and does what no release does."""
    pending, seen = [mro], set()
    while pending:
        owner = next((found for found in definers(pending.pop(), method) if not _is_foreign_base(found)), None)
        if owner is None or owner in seen:
            continue
        seen.add(owner)
        if owner.definition is None or not (is_published(owner, method) or passes_through(mro, owner, method)):
            return owner
        for base, is_super in owner.definition.delegates.get(method, ()):
            classes = following(mro, owner, base, is_super)
            if classes is None:
                return owner
            pending.append(classes)
    return None


def _is_foreign_base(base: Ancestor) -> bool:
    """Out of sight, but what a published class has always had from another library."""
    if base.definition is not None or not base.stock:
        return False
    origin = base.origin(base.name) or ""
    return origin == base.module or not is_framework_name(origin)


def is_published(owner: Ancestor, method: str) -> bool:
    if method in owner.patched:
        return False
    if owner.members is None:
        return True
    member = owner.members.get(f"{owner.name}.{method}")
    return member is not None and _is_among(member, versions_of(owner, method))


def versions_of(owner: Ancestor, method: str) -> list[Version]:
    """What was published of the method. An own class has that of the class that it copies, and of what it overrides."""
    if owner.stock:
        models: Iterable[Ancestor | None] = [owner]
    else:
        models = [owner.copied_from(), next(definers(owner.mro[1:], method), None)]
    stock = (model for model in models if model and model.stock)
    return [known for model in stock for known in load_history(model.package).versions(f"{model.name}.{method}")]


def passes_through(mro: Sequence[Ancestor], owner: Ancestor, method: str) -> bool:
    """The method is not a release's, and at most logs, counts or times around its parent's."""
    member = owner.members.get(f"{owner.name}.{method}") if method in owner.methods and owner.members else None
    if not (member and member.pass_through and owner.definition) or method in owner.patched:
        return False
    if owner.stock and is_published(owner, method):
        return False
    parents = mro[mro.index(owner) + 1 :] if owner in mro else ()
    parent = next(definers(parents, method), None)
    called = [following(mro, owner, *call) or () for call in owner.definition.delegates.get(method, ())]
    if [next(definers(classes, method), None) for classes in called] != [parent]:
        return False
    defaults, counters, drops_result = member.pass_through
    if any(_uses_attribute(ancestor, name) for ancestor in parents for name in counters):
        return False
    if method == "__init__" or not (defaults or drops_result):  # the signature knows a constructor's defaults
        return True
    own = parent.members.get(f"{parent.name}.{method}") if parent and parent.members else None
    forms = [own.marks] if own else [known.marks for known in versions_of(parent, method)] if parent else []
    return any(set(defaults) <= set(marks) and not (drops_result and RETURNS in marks) for marks in forms)


def _uses_attribute(ancestor: Ancestor, name: str) -> bool:
    found = ancestor.definition
    return found is None or name in found.methods or name in found.attributes or mentions(found.logic, name)


def _new_words(member: Member, versions: Sequence[Version]) -> set[str]:
    """The words of the statements that the nearest release lacks; all of them, if mainly something was taken out."""
    own = Counter(member.marks)
    differences = [(own - Counter(known.marks), Counter(known.marks) - own) for known in versions]
    added, removed = min(differences, key=lambda pair: sum((pair[0] + pair[1]).values()), default=(own, Counter()))
    if not added or sum(removed.values()) > sum(added.values()):
        added = own
    return {word for mark, words in member.statements if mark in added for word in words}


def _with_helpers(name: str, words_of: Callable[[str], Iterable[str]]) -> frozenset[str]:
    """A function's name and words, and the words of the changed functions that it names."""
    found, pending = {name}, [name]
    while pending:
        further = set(words_of(pending.pop())) - found
        found |= further
        pending += further
    return frozenset(found)


def changed_words(mro: Sequence[Ancestor], owner: Ancestor, method: str) -> frozenset[str]:
    def words_of(name: str) -> Iterator[str]:
        for ancestor in mro:
            members = ancestor.members or {}
            if (member := members.get(f"{ancestor.name}.{name}")) and not is_published(ancestor, name):
                yield from _new_words(member, versions_of(ancestor, name))
        yield from _function_words(owner.members or {}, load_history(owner.package), name)

    return _with_helpers(method, words_of)


def changed_function_words(members: Mapping[str, Member], history: History, name: str) -> frozenset[str]:
    """Empty if the function is a release's."""
    if name not in members or _is_among(members[name], history.versions(name)):
        return frozenset()
    return _with_helpers(name, lambda helper: _function_words(members, history, helper))


def _function_words(members: Mapping[str, Member], history: History, name: str) -> set[str]:
    versions = history.versions(name) if name in members else []
    return set() if name not in members or _is_among(members[name], versions) else _new_words(members[name], versions)


def _is_among(member: Member, versions: Sequence[Version]) -> bool:
    return any(member.fingerprint == known.fingerprint for known in versions)


def original_of(
    own: Ancestor, packages: Sequence[str], near: Sequence[str], find: Callable[[str, str], Ancestor | None]
) -> Ancestor | None:
    """The stock class that an own class is a copy of. Only in the `near` packages is the same name enough."""
    members = own.members or {}
    methods = {name: members[key].fingerprint for name in own.methods if (key := f"{own.name}.{name}") in members}
    ranked = []
    for package in packages:
        history = load_history(package)
        copies = Counter(name for pair in methods.items() for name in set(history.classes_with(*pair)))
        for name in sorted({own.name, *(name for name, count in copies.items() if count > 1)}):
            found = find(package, name)
            is_namesake = name == own.name and (package in near or copies[name] > 1)
            if found and (is_namesake or 2 * copies[name] > max(len(found.methods), 2)):
                ranked.append(((copies[name], is_namesake, package in near), found))
    return max(ranked, key=lambda entry: entry[0])[1] if ranked else None
