"""Values that a constructor's own checks reject."""

from __future__ import annotations

from typing import Any, Container, FrozenSet

from mmlint.catalog import UNKNOWN, ClassInfo, Rejection
from mmlint.config import Node
from mmlint.config.node import shared
from mmlint.config.values import DELETE, Items, JoinedText, Table, Value
from mmlint.experiment.components import Component
from mmlint.experiment.expectations import Built
from mmlint.experiment.run import Experiment
from mmlint.findings import COMMAND_LINE, Finding, Place, SetValue, Severity
from mmlint.rules.registry import Verdicts, rule
from mmlint.wording import brief, did_you_mean, listing, near_matches, same_letters

Names = FrozenSet[str]
_FOR_THE_REGISTRY = frozenset(("type", "_scope_", DELETE))
_SCALARS = frozenset((type(None), bool, int, float, str))


@rule(
    Severity.ERROR,
    causes=("channel-mismatch", "feature-index-out-of-range", "input-channel-mismatch"),
    catch_all=True,
    by_source=True,
)
def invalid_argument_value(run: Experiment) -> Verdicts:
    """A constructor's own check rejects the value of an argument.

    ## Why it matters

    Many of these checks are a bare `assert`, which names neither the argument nor the config's line. mmlint reads them
    from the source of the class, yours included, and of its parents. There is a finding only if the check is certain
    to be reached and to fail. Checks on files, installed packages or computed values are left alone.

    ## Fix safety

    Safe where a string differs from an allowed one only in case or separators. Taking any other near match is unsafe.
    """
    for built in run.demands.built:
        rejection = _rejection(built)
        if rejection is None:
            continue
        component = built.component
        read, around = _written(component, rejection.arguments), _written(component, rejection.circumstantial)
        defaults = [component[name] for name in sorted(rejection.arguments) if component.accepts(name)]
        # Where the builder is known to add nothing, a default can be what is rejected.
        if nodes := [*read, *around] or (defaults[:1] if built.supplied is not None else []):
            yield _finding(component, rejection, nodes, [node for node in defaults if node not in nodes])


@shared
def _rejection(built: Built) -> Rejection | None:
    component, supplied, consumed, rewritten = built
    if component.info is None or consumed is None or rewritten is None or not component.node.is_complete:
        return None
    info, entries = component.info, component.node.data
    if (checks := info.preconditions) is None:
        return None
    names, unknown = _keywords(info, tuple(entries), supplied or frozenset(), consumed, rewritten)
    return checks.rejection(
        names, lambda name: UNKNOWN if name in unknown else _plain(entries[name]), complete=supplied is not None
    )


@shared
def _keywords(
    info: ClassInfo, keys: tuple[str, ...], supplied: Names, consumed: Names, rewritten: Names
) -> tuple[tuple[str, ...], Names]:
    """Those that the constructor gets, and those whose values are not the config's."""
    unknown = rewritten.intersection(keys) | supplied
    names = [name for name in keys if name not in _FOR_THE_REGISTRY and name not in consumed and name not in unknown]
    # What a builder supplies to some classes only is not passed to the others.
    return (*names, *sorted(unknown & info.signature.parameters.keys())), unknown


def _plain(value: Value) -> Any:
    data = value.data
    kind = type(data)
    if kind in _SCALARS:
        return data
    if kind is Table and not data.open:
        return {key: _plain(entry) for key, entry in data.items()}
    if kind is tuple:
        return tuple(map(_plain, data))
    if kind is Items and not data.open:
        return list(map(_plain, data))
    return str(data) if kind is JoinedText else UNKNOWN


def _written(component: Component, names: Container[object]) -> list[Node]:
    """The likeliest culprit comes first: the one that was set last."""
    home = component.place().span.path

    def lateness(node: Node) -> tuple[bool, bool, bool]:
        path = node.key_place().span.path
        old = node.value and node.value.replaced
        return path == COMMAND_LINE, path != home, old is not None and old.plain != node.plain

    return sorted((node for node in component.node.children() if node.key[-1] in names), key=lateness, reverse=True)


def _finding(component: Component, rejection: Rejection, nodes: list[Node], defaults: list[Node]) -> Finding:
    first, *others = nodes
    misspelt = _holder(nodes, rejection.choice.given) if rejection.choice else None
    matches = near_matches(*rejection.choice) if rejection.choice and misspelt else []
    company = [f"`{_setting(node)}`" for node in others]
    company += [f"the default `{_setting(node)}`" for node in defaults if not node.written and not node.unknown]
    return Finding(
        f"`{component.name}` rejects {'' if first.written else 'the default '}`{_setting(first)}`"
        + (f" with {listing(company)}" if company else ""),
        (misspelt or first).place("rejected"),
        (*(node.place("checked with it") for node in others), *_definition(component, rejection)),
        outcome=f"{rejection.exception}, in the constructor of {rejection.owner}",
        help="; ".join(filter(None, [_requirement(rejection), did_you_mean(matches)])),
        fix=(SetValue(misspelt.key, matches[0]),) if misspelt and len(matches) == 1 else (),
        fix_is_safe=bool(misspelt and misspelt.name != "type" and same_letters(misspelt.text or "", matches)),
        explains=tuple(node.key for node in nodes),
    )


def _holder(nodes: list[Node], text: str) -> Node | None:
    return next((inner for node in nodes for inner in node.walk() if inner.text == text), None)


def _setting(node: Node) -> str:
    return f"{node.name}={brief(node.plain)}"


def _requirement(rejection: Rejection) -> str:
    need = f"it requires `{rejection.code}`" if rejection.is_condition else f"it cannot compute `{rejection.code}`"
    return f"{need} when `{rejection.circumstance}`" if rejection.circumstance else need


def _definition(component: Component, rejection: Rejection) -> list[Place]:
    ancestors = component.info.mro if component.info else ()
    own = (info for info in ancestors if info.name == rejection.owner and (not info.stock or info.edited))
    return [Place("checked by this class", info.span) for info in own if info.span]
