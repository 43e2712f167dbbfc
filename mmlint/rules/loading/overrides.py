"""Settings that load without complaint and change nothing."""

from __future__ import annotations

import functools
from typing import Any, Sequence

from mmlint.config import Node
from mmlint.config.node import shared
from mmlint.config.values import CONTAINERS, Use, Value, has_unknown
from mmlint.experiment.run import Experiment
from mmlint.findings import COMMAND_LINE, Finding, KeyPath, RenameKey, SetValue, Severity, Skipped, format_key
from mmlint.records import NamedTuple
from mmlint.rules.registry import ANYTHING, Verdicts, rule
from mmlint.wording import brief, did_you_mean, is_typo, listing, plural

# Only tools/test.py reads these.
_NOT_TRAINING = ("test_dataloader", "test_evaluator", "tta_pipeline", "tta_model")


class _Reading(NamedTuple):
    node: Node
    use: Use


@rule(Severity.WARNING, causes=ANYTHING)
def ineffective_override(run: Experiment) -> Verdicts:
    """A variable is overridden after a base config has used it.

    ## Why it matters

    `data_root`, `num_classes`, `norm_cfg`, `train_pipeline` and the like are plain Python variables. By the time a
    child config or `--cfg-options` sets one, the base has copied the old value to where it is used, and the run
    goes on with that. When this makes the run fail, the finding is an error and tells both halves.

    ## Fix safety

    Unsafe, as it changes the data or the model that the run has had so far. It passes the new value on to each place
    that has the old one. It leaves alone values that the base computed from the variable, except paths that start with
    it.
    """
    root = run.config.root
    read = run.context.vocabulary.read_keys
    overridden = [root[name] for name, value in root.data.items() if value.replaced and name not in read]
    for variable in overridden if root.is_complete else ():
        span = variable.key_place().span
        # An intermediate base may have passed it on to something that a later file replaced.
        if has_unknown(variable.value) or (span.path != run.config.path and span in run.config.variables_read):
            continue
        readings = _readings(run, variable.name)
        if not readings or any(_passes_on(reading, variable) for reading in readings):
            continue
        history = _history(variable)
        if stale := [reading for reading in readings if reading.use.defined in history and _trains(reading.node.key)]:
            yield _finding(variable, stale, history[stale[0].use.defined])


def _history(variable: Node) -> dict[Any, Value]:
    """The earlier values that differ from the final one, by where each was defined."""
    earlier, value = {}, variable.value and variable.value.replaced
    while value is not None:
        if value.plain != variable.plain:
            earlier[value.key_span or value.span] = value
        value = value.replaced
    return earlier


def _readings(run: Experiment, name: str) -> list[_Reading]:
    """The outermost places in the framework's own keys that a variable's value has reached."""
    root = run.config.root
    read = run.context.vocabulary.read_keys
    reached = [key for key, value in root.data.items() if key in read and name in value.contents.variables]
    return [reading for key in reached for reading in _search(root[key], name)]


@shared
def _search(node: Node, name: str) -> Sequence[_Reading]:
    if node.value is None:
        return ()
    found = [_Reading(node, use) for use in node.value.uses if use.name == name]
    if not any(reading.use.whole for reading in found):
        parts = node.data.items() if node.is_dict else enumerate(node.data) if node.is_list else ()
        for part, value in parts:
            if _carries(value, name):
                found += _search(node[part], name)
    return found


def _carries(value: Value, name: str) -> bool:
    if type(value.data) in CONTAINERS:
        return name in value.contents.variables
    return bool(value.uses) and any(use.name == name for use in value.uses)


def _trains(key: KeyPath) -> bool:
    return key[0] not in _NOT_TRAINING and key[:2] != ("data", "test")


def _passes_on(reading: _Reading, variable: Node) -> bool:
    span = variable.key_place().span
    # Counting a list of names hands on none of them.
    counted = not reading.use.whole and variable.list_of(str) is not None and reading.node.integer is not None
    return not counted and (reading.use.defined == span or reading.use.at.path == span.path)


def _finding(variable: Node, stale: list[_Reading], old: Value) -> Finding:
    changes = [change for reading in stale if (change := _change(variable, reading, old))]
    keys = list(dict.fromkeys(reading.node.key for reading in stale))
    from_command_line = variable.span.path == COMMAND_LINE
    if from_command_line:
        lines = [f"{'.'.join(map(str, change.key))}={change.value}" for change in changes if not variable.is_dict]
        help = f"override the places themselves: --cfg-options {' '.join(lines)}" if lines else None
    else:
        help = "pass it on:\n" + "\n".join(_as_overrides(changes)) if changes and _as_overrides(changes) else None
    places = {reading.use.at: reading for reading in stale}
    shown = "its old value" if variable.is_dict or variable.is_list else brief(old.plain)
    return Finding(
        f"`{variable.name}` is overridden after {'the config' if from_command_line else 'the base'} has used it",
        variable.key_place("this changes only the variable"),
        tuple(
            reading.node.place(f"`{reading.node.path}` keeps {shown}")._replace(span=at)
            for at, reading in places.items()
        ),
        outcome=f"training goes on with the old value in {plural(len(keys), 'place')}",
        help=help or f"set {listing(f'`{format_key(key)}`' for key in keys)} again, in full, with the new value",
        fix=tuple(changes) if len(changes) == len(stale) and not from_command_line else (),
        explains=tuple(keys),
    )


def _change(variable: Node, reading: _Reading, old: Value) -> SetValue | None:
    if reading.use.whole and reading.node.plain == old.plain:
        return SetValue(reading.node.key, variable.plain, variable.name)
    text = reading.node.text
    if text and variable.text and isinstance(old.data, str) and old.data and text.startswith(old.data):
        return SetValue(reading.node.key, variable.text + text[len(old.data) :])
    return None


def _as_overrides(changes: list[SetValue]) -> list[str]:
    """The lines of a child config that make these changes. None can reach into a list."""
    tree: dict[Any, Any] = {}
    for change in changes:
        if any(isinstance(part, int) for part in change.key):
            return []
        level = tree
        for part in change.key[:-1]:
            level = level.setdefault(part, {})
        level[change.key[-1]] = change.variable or repr(change.value)

    def written(value: Any) -> str:
        return value if isinstance(value, str) else f"dict({', '.join(f'{k}={written(v)}' for k, v in value.items())})"

    return [f"{name} = {written(value)}" for name, value in tree.items()]


@rule(Severity.WARNING)
def key_of_other_generation(run: Experiment) -> Verdicts:
    """A top-level key belongs to the other generation of OpenMMLab, and is ignored.

    ## Why it matters

    mmengine reads none of `runner`, `optimizer`, `lr_config`, `data` or `evaluation`, and says nothing. The run
    finishes with the inherited schedule, learning rate or data. The same holds the other way round.
    """
    root = run.config.root
    foreign = [root[name] for name in run.context.vocabulary.ignored_keys if name in root.data and root[name].on]
    for node in foreign if root.is_complete else ():
        # A variable that happens to have such a name is fine when it is passed on.
        if (
            node.key_place().span in run.config.variables_read
            or _readings(run, node.name)
            or run.config.may_be_passed_on(node)
        ):
            continue
        if (
            run.config.dumped
            and node["type"].given
            and any(node.name in inner.data for top in root.children() for inner in top.dicts())
        ):
            yield Skipped(
                f"`{node.name}`", "a dump does not show whether it is a base's variable, or was meant to count"
            )
        else:
            yield Finding(
                f"{run.context.title} never reads the top-level `{node.name}`",
                node.key_place("ignored"),
                outcome="training goes on without it",
                help=f"write {run.context.vocabulary.ignored_keys[node.name]}",
            )


@rule(Severity.WARNING, causes=ANYTHING)
def misspelt_top_level_key(run: Experiment) -> Verdicts:
    """A top-level name is nearly one that the framework reads, and nothing uses it.

    ## Why it matters

    Any name is a valid variable, so `models = dict(...)` loads and changes nothing.

    ## Fix safety

    Unsafe, as the name may be a variable that you put aside on purpose. It corrects the name unless the same file also
    has the right one.
    """
    root = run.config.root
    vocabulary = run.context.vocabulary
    unread = root.data.keys() - vocabulary.read_keys - vocabulary.ignored_keys.keys() if root.is_complete else set()
    for name in filter(unread.__contains__, root.data) if unread else ():
        if (
            (meant := _nearly(str(name), vocabulary.read_keys))
            and not (node := root[name]).off
            and (span := node.key_place().span) not in run.config.variables_read
            and not run.config.may_be_passed_on(node)
            and (root[meant].unset or root[meant].is_dict == node.is_dict)
            and not _readings(run, name)
        ):
            yield Finding(
                f"nothing reads `{name}`",
                node.key_place("ignored"),
                outcome="training goes on without it",
                help=did_you_mean([meant]),
                fix=(RenameKey(node.key, meant),)
                if root[meant].key_place().span.path != span.path or root[meant].absent
                else (),
                explains=((meant,),) if root[meant].absent else tuple((meant, *key.key[1:]) for key in node.children()),
            )


@functools.lru_cache(maxsize=1024)
def _nearly(name: str, keys: frozenset[str]) -> str | None:
    return next((key for key in (*sorted(keys), "_base_") if is_typo(name, key)), None)
