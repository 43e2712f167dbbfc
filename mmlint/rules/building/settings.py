"""Settings that the training script needs, in the form that it needs them."""

from __future__ import annotations

import contextlib
from typing import Iterator

from mmlint.config import Node
from mmlint.config.values import kind_of
from mmlint.experiment.run import Experiment
from mmlint.experiment.shapes import ALWAYS_USED, expectations_of
from mmlint.findings import Change, Finding, SetValue, Severity
from mmlint.rules.registry import ANYTHING, Verdicts, rule
from mmlint.wording import brief, did_you_mean, listing, near_matches


@rule(Severity.ERROR)
def missing_setting(run: Experiment) -> Verdicts:
    """A training config lacks a setting that the training script reads.

    ## Why it matters

    On mmcv 1.x even `load_from` and `resume_from` must be there, if only as None. mmengine wants a loader, its loop
    and its evaluator or optimizer together or not at all, and finds no class of a toolbox without `default_scope`.
    A file that is plainly only a piece of a config is left alone.
    """
    if run.required:
        first, *others = run.required
        yield Finding(
            f"the config has no {listing((f'`{entry.node.path}`' for entry in run.required), 8, 'or')}",
            first.node.place("not set"),
            tuple(entry.node.place() for entry in others),
            first.outcome,
            first.help,
        )


@rule(Severity.ERROR, causes=ANYTHING)
def invalid_setting(run: Experiment) -> Verdicts:
    """A setting has a kind of value, or a spelling, that the framework cannot use.

    ## Why it matters

    A list where a dict belongs, a count of 8.0, a batch size of 0 or a misspelt metric fails far from the config,
    often only at the first validation.

    ## Fix safety

    `--fix` corrects a name that has a single near match, and writes a whole number as one.
    """
    of_parts = (expectation for built in run.unproven for expectation in expectations_of(built.component))
    for node, shape in (*run.expectations, *of_parts):
        if node.absent or node.unknown or shape.fits(node):
            continue
        matches = near_matches(node.text, shape.choices) if node.text else []
        right = matches[0] if len(matches) == 1 else _as_whole(node)
        mended = node.value and Node(node.value.holding(right))
        fix: tuple[Change, ...] = (SetValue(node.key, right),) if right and mended and shape.fits(mended) else ()
        written = f"a {kind_of(node.data)}" if node.is_dict or (node.is_list and node.data) else brief(node.plain)
        yield Finding(
            f"`{node.path}` is {written} but must be {shape.description}",
            node.place(),
            outcome="an exception, where the framework first uses it",
            help=did_you_mean(matches) or (f"write {right}" if fix else f"make it {shape.description}"),
            fix=fix,
            explains=(node.key,),
        )


def _as_whole(node: Node) -> int | None:
    number = _as_number(node.text) if node.text else node.number
    return int(number) if number is not None and abs(number) < 1e9 and number == int(number) else None


def _as_number(text: str) -> float | None:
    for kind in (int, float):
        with contextlib.suppress(ValueError):
            return kind(text)
    return None


@rule(Severity.ERROR, causes=("invalid-argument-value",))
def quoted_value(run: Experiment) -> Verdicts:
    """A number or a truth value is written as a string.

    ## Why it matters

    YAML reads `1e-3` as a string; it wants `1.0e-3`. A string in place of a number fails as soon as it is computed
    with. `'False'` is true, as every non-empty string is. Where the run may survive, this is a warning.

    ## Fix safety

    `--fix` takes the quotes off.
    """
    for node, meant in _quoted(run):
        certain = node.name in ALWAYS_USED and not isinstance(meant, bool)
        yield Finding(
            f"`{node.name}` is the string {brief(node.text)}",
            node.place("a string"),
            outcome="every non-empty string counts as true"
            if isinstance(meant, bool)
            else "TypeError, once it is used",
            help=f"write {meant!r}, without quotes",
            fix=(SetValue(node.key, meant),),
            explains=(node.key,),
            severity=Severity.ERROR if certain else Severity.WARNING,
        )


def _quoted(run: Experiment) -> Iterator[tuple[Node, object]]:
    for component, _, _ in run.unproven:
        for name, value in component.node.data.items() if component.stock and component.node.is_dict else ():
            if name == "type" or type(value.data) is not str or value.data[:1] not in "-.0123456789TF":
                continue
            meant = {"True": True, "False": False}.get(value.data, _as_number(value.data))
            if meant is not None and (name in ALWAYS_USED or isinstance(component.default(name), (int, float))):
                yield component.node[name], meant
