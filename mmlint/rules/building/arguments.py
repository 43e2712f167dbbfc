"""Arguments that a constructor rejects or lacks."""

from __future__ import annotations

from typing import Iterator

from mmlint.catalog import Signature
from mmlint.config import Node
from mmlint.config.values import DELETE, Value
from mmlint.experiment.components import Component
from mmlint.experiment.expectations import Built
from mmlint.experiment.run import Experiment
from mmlint.findings import Finding, Place, RemoveKey, RenameKey, SetValue, Severity
from mmlint.rules import symptoms
from mmlint.rules.registry import ANYTHING, Verdicts, rule
from mmlint.rules.symptoms import Signs, own_error
from mmlint.wording import did_you_mean, listing, near_matches, same_letters

_FOR_THE_REGISTRY = frozenset(("type", "_scope_", DELETE))
_FOLLOWS_A_WRONG_KEY = (
    *("head-num-classes", "class-not-in-annotations", "empty-dataset", "missing-path", "missing-argument"),
    *("missing-sample-file", "ignored-class-names", "missing-class-names", "folder-count-mismatch"),
    *("class-list-length-mismatch", "class-names-differ", "unreadable-file", "prefix-too-high", "channel-mismatch"),
)


def _rejected(run: Experiment) -> Iterator[tuple[Component, Signature, list[Node]]]:
    """Each component whose constructor is certain to raise on some of its keys."""
    return filter(None, map(_rejected_by, run.doubtful_parts))


def _rejected_by(built: Built) -> tuple[Component, Signature, list[Node]] | None:
    component, _, consumed, _ = built
    info, node = component.info, component.node
    if info is None or consumed is None or not node.is_dict:
        return None
    signature = info.signature
    extra = {*node.data}.difference(_FOR_THE_REGISTRY, consumed).difference(signature.parameters)
    names = extra if signature.closed else extra & signature.fixed.keys()
    return (component, signature, [child for child in node.children() if child.key[-1] in names]) if names else None


def _old_type(component: Component) -> Value | None:
    """The inherited type, where a child changed it and kept the other keys."""
    kind = component.node["type"].value
    return kind.replaced if kind and kind.replaced and kind.replaced.data != kind.data else None


def _inherited(component: Component, keys: list[Node]) -> list[Node]:
    old = _old_type(component)
    changed_in = component.node["type"].key_place().span.path
    return [node for node in keys if node.key_place().span.path != changed_in] if old else []


def _on_wrapper(run: Experiment, component: Component) -> bool:
    return any(wrapper.component is component for split in run.splits for wrapper in split.wrappers)


def _crash(component: Component, key: Node) -> str:
    return f"TypeError: {component.name}() got an unexpected keyword argument {key.key[-1]!r}"


@rule(Severity.ERROR, causes=_FOLLOWS_A_WRONG_KEY, crash=Signs({symptoms.UNEXPECTED_ARGUMENT: 2}), by_source=True)
def unknown_argument(run: Experiment) -> Verdicts:
    """A class is given an argument that its constructor rejects.

    ## Why it matters

    The TypeError often names a parent class, which `**kwargs` reached. The cause is a typo, an argument of the other
    generation, or one that the class already passes to its parent. There is a finding only if every constructor on the
    way is known.

    ## Fix safety

    Safe where the name differs from the right one only in case or underscores. Renaming it to any other near match is
    unsafe: `drop_rate` is not `drop_path_rate`.
    """
    for component, signature, keys in _rejected(run):
        inherited = [node.key for node in _inherited(component, keys)]
        keys = [node for node in keys if node.key not in inherited]
        if not keys or _on_wrapper(run, component):
            continue
        first, name = keys[0], str(keys[0].key[-1])
        respelled = [
            f"`{node.name}` is now {new}"
            for node in keys
            if (new := run.context.vocabulary.respell(component, node.name))
        ]
        matches = [] if respelled or name in signature.fixed else near_matches(name, signature.parameters)
        if name in signature.fixed and not respelled:
            message, help = f"`{component.name}` sets `{name}` itself", "remove it here"
            outcome = f"TypeError: got multiple values for keyword argument {name!r}"
        else:
            names = listing((f"`{node.key[-1]}`" for node in keys), conjunction="or")
            message = f"`{component.name}` has no argument {names}"
            help = (
                "; ".join(respelled)
                or did_you_mean(matches)
                or f"it takes {listing(signature.parameters, most=12) or 'none'}"
            )
            outcome = _crash(component, first)
        yield Finding(
            message,
            first.key_place("rejected"),
            (*(node.key_place("and this") for node in keys[1:]), *_definition(component)),
            outcome,
            help,
            fix=(RenameKey(first.key, matches[0]),) if len(matches) == len(keys) == 1 else (),
            fix_is_safe=same_letters(name, matches),
            explains=(component.node.key,)
            if component.registry == "dataset"
            else tuple((*component.node.key, match) for match in matches) or (component.node["type"].key,),
        )


def _definition(component: Component) -> tuple[Place, ...]:
    own = component.info is not None and not component.info.stock
    return (Place("defined here", component.info.span),) if component.info and own and component.info.span else ()


@rule(Severity.ERROR, causes=ANYTHING, crash=Signs({symptoms.UNEXPECTED_ARGUMENT: 1}), by_source=True)
def missing_delete(run: Experiment) -> Verdicts:
    """A child changes `type` without `_delete_=True`, and the new class rejects an inherited key.

    ## Why it matters

    Dicts merge, so the old type's arguments stay: AdamW gets SGD's `momentum`, MobileNetV2 gets ResNet's `depth`. The
    swap is fine as long as the new class accepts them all.

    ## Fix safety

    Safe. It adds `_delete_=True`, and repeats the inherited keys that the new class accepts.
    """
    for component, _, keys in _rejected(run):
        inherited, old = _inherited(component, keys), _old_type(component)
        if not inherited or old is None:
            continue
        node, names = component.node, listing(f"`{key.name}`" for key in inherited)
        old_name = str(old.data).rpartition(".")[2]
        left_behind = {key.key for key in inherited}
        kept = {entry.name: entry.plain for entry in node.children() if entry.key not in left_behind}
        yield Finding(
            f"`{component.name}` inherits {names} from `{old_name}`, as `_delete_=True` is missing",
            component.place("the type changes here"),
            tuple(key.key_place("inherited from here") for key in inherited),
            _crash(component, inherited[0]),
            help=f"add `_delete_=True` to `{node.path}`, and repeat the keys that it still needs",
            fix=(SetValue(node.key, kept),) if len(inherited) == len(keys) else (),
            fix_is_safe=True,
            explains=tuple(left_behind),
        )


@rule(Severity.ERROR, crash=own_error(r"unexpected keyword argument '_delete_'", "`_delete_` reached a constructor"))
def stray_delete(run: Experiment) -> Verdicts:
    """`_delete_` stands in a dict that replaces nothing.

    ## Why it matters

    The loader takes `_delete_` out only where a base has that same key. Under a new key, inside another replaced dict,
    or in a list it stays, and is passed to the constructor.

    ## Fix safety

    Safe. It removes the key.
    """
    for component, _, consumed, _ in run.doubtful_parts:
        node = component.node
        if (
            node.is_dict
            and DELETE in node.data
            and consumed is not None
            and component.info
            and component.info.signature.closed
        ):
            yield Finding(
                f"`{node.path}` has a stray `_delete_`, as it overrides no inherited dict",
                node[DELETE].key_place("passed on as an argument"),
                outcome=_crash(component, node[DELETE]),
                help="remove `_delete_`",
                fix=(RemoveKey(node[DELETE].key),),
                fix_is_safe=True,
            )


@rule(Severity.ERROR, causes=_FOLLOWS_A_WRONG_KEY, crash=Signs({symptoms.UNEXPECTED_ARGUMENT: 3}))
def key_on_wrapper(run: Experiment) -> Verdicts:
    """A dataset's setting is put on the wrapper around it.

    ## Why it matters

    Classes and paths belong to the innermost dataset. Most wrappers reject them. On mmcv 1.x `RepeatDataset`,
    `ClassBalancedDataset` and `ConcatDataset` silently ignore them, which is a warning unless they are only left over
    from the base.
    """
    for wrapper in (wrapper for split in run.splits for wrapper in split.wrappers):
        component, inner = wrapper.component, wrapper.inner
        keys = next((keys for part, _, keys in _rejected(run) if part is component), [])
        if wrapper.ignores_extra_keys and inner.is_dict:
            dataset = component.beside(inner, "dataset")
            keys = [
                key
                for key in component.node.children()
                if key.name not in ("type", "dataset")
                and dataset.accepts(key.name)
                and key.plain != inner[key.name].plain
            ]
        inherited = [node.key for node in _inherited(component, keys)]
        if keys := [key for key in keys if key.key not in inherited]:
            yield Finding(
                f"{listing(f'`{key.name}`' for key in keys)} is set on `{component.name}` "
                "instead of the dataset inside it",
                keys[0].key_place("on the wrapper"),
                (*(key.key_place("and this") for key in keys[1:]), inner.place("the dataset")),
                outcome="training goes on without it" if wrapper.ignores_extra_keys else _crash(component, keys[0]),
                help=f"move it into `{inner.path}`",
                explains=(inner.key,),
                severity=Severity.WARNING if wrapper.ignores_extra_keys else Severity.ERROR,
            )


@rule(Severity.ERROR, crash=Signs({symptoms.MISSING_KEY: 2}), by_source=True)
def missing_argument(run: Experiment) -> Verdicts:
    """A constructor lacks an argument that has no default.

    ## Why it matters

    It often follows `_delete_=True`, which drops every inherited key, the needed ones too.
    """
    for component, missing in filter(None, map(_lacking, run.doubtful_parts)):
        yield Finding(
            f"`{component.name}` needs {listing(f'`{name}`' for name in missing)}",
            component.place("built here"),
            (component.node[missing[0]].place(), *_definition(component)),
            outcome=f"TypeError: {component.name}() missing a required argument: {missing[0]!r}",
            help=f"add {'it' if len(missing) == 1 else 'them'} to `{component.node.path}`",
        )


def _lacking(built: Built) -> tuple[Component, list[str]] | None:
    component, supplied, _, _ = built
    if component.info is None or supplied is None or not component.node.is_complete:
        return None
    required = component.info.signature.required
    missing = [name for name in required if name not in component.node.data and name not in supplied]
    return (component, missing) if missing else None
