"""Settings that the training script needs, in the form that it needs them."""

from __future__ import annotations

import contextlib
from typing import Iterator

from mmlint.config import Node
from mmlint.config.values import has_unknown, kind_of
from mmlint.experiment.components import Component
from mmlint.experiment.expectations import Keys, Shape
from mmlint.experiment.run import Experiment
from mmlint.findings import Finding, RenameKey, SetValue, Severity
from mmlint.records import replace
from mmlint.rules.registry import ANYTHING, Verdicts, rule
from mmlint.rules.symptoms import Signs, Symptom, own_error
from mmlint.wording import brief, did_you_mean, listing, near_matches, same_letters


@rule(
    Severity.ERROR,
    crash=own_error(
        r"_loop` should not be None|should be either all None or not None|os.PathLike object, not NoneType"
        r"|KeyError: 'ann'|ground truth is required|has no attribute '(?:tta_pipeline|tta_model|total_epochs)'"
        r'|Can not find "auto_scale_lr',
        "a setting that the run needs is absent",
    ),
)
def missing_setting(run: Experiment) -> Verdicts:
    """A training config lacks a setting that the training script reads.

    ## Why it matters

    On mmcv 1.x even `load_from` and `resume_from` must be there, if only as None. mmengine wants a loader, its loop
    and its evaluator or optimizer together or not at all, and finds no class of a toolbox without `default_scope`.
    A file that is plainly only a piece of a config is left alone.
    """
    if run.demands.missing:
        first, *others = run.demands.missing
        yield Finding(
            f"the config has no {listing((f'`{entry.node.path}`' for entry in run.demands.missing), 8, 'or')}",
            first.node.place("not set" if first.node.absent else "None"),
            tuple(entry.node.place() for entry in others),
            first.outcome,
            first.help,
        )


@rule(
    Severity.ERROR,
    causes=ANYTHING,
    crash=Signs(
        {
            Symptom(
                r"KeyError: '(?:seg_map_path|gt_label)'|metrics?(?: item)? .{0,80} is not supported"
                r"|evaluate\(\) got an unexpected",
                "the scoring asks for something that the data or the metric does not have",
            ): 1,
            Symptom(
                r"forward\(\) got an unexpected keyword argument 'ignore_index'", "the head cannot call this loss"
            ): 1,
        }
    ),
    at_start=False,
)
def invalid_setting(run: Experiment) -> Verdicts:
    """A setting has a kind of value, a key or a spelling that the framework cannot use.

    ## Why it matters

    A list where a dict belongs, a count of 8.0, a batch size of 0 or a misspelt metric fails far from the config,
    often only at the first validation. So does a loss that does not suit its head. mmcv 1.x logs the config without
    escaping its strings, so an apostrophe or a backslash stops it, as in `work_dirs\\upernet` on Windows.

    ## Fix safety

    Safe where it writes a whole number as one, or corrects only the case or the underscores of a name. Taking any other
    near match is unsafe.
    """
    for node, shape in (expectation for expectation in run.demands.expectations if not expectation.is_met):
        if isinstance(shape, Keys):
            yield from (_timed(run, node, finding) for finding in _wrong_keys(node, shape))
        elif not has_unknown(node.value):
            yield _timed(run, node, _wrong_value(node, shape))


def _timed(run: Experiment, node: Node, finding: Finding) -> Finding:
    key = finding.at.key or node.key
    if not any(key[: len(outer)] == outer for outer in run.scoring.read_late):
        return finding
    if run.is_scored:
        return replace(finding, outcome=f"{finding.outcome}: {run.first_scoring}")
    return replace(finding, outcome=f"{finding.outcome}, once the run validates", severity=Severity.WARNING)


def _wrong_keys(node: Node, keys: Keys) -> Iterator[Finding]:
    missing = [name for name in keys.required if name not in node.data]
    known = {*keys.required, *(keys.allowed or ())}
    for name in (name for name in node.data if name not in known):
        matches = near_matches(str(name), missing if keys.allowed is None else known)
        if matches or keys.allowed is not None:
            yield Finding(
                f"`{node.path}` has no setting `{name}`",
                node[name].key_place(),
                outcome="TypeError or KeyError, where the framework first uses the dict",
                help=did_you_mean(matches) or f"it takes {listing(sorted(known), 12)}",
                fix=(RenameKey(node[name].key, matches[0]),) if len(matches) == 1 else (),
                fix_is_safe=same_letters(str(name), matches),
                explains=(node.key,),
            )
            return
    if missing:
        yield Finding(
            f"`{node.path}` lacks {listing(f'`{name}`' for name in missing)}",
            node[missing[0]].place(),
            outcome="KeyError or AttributeError, where the framework first uses the dict",
            help="add it",
        )


def _wrong_value(node: Node, shape: Shape) -> Finding:
    matches = near_matches(node.text, shape.choices) if node.text else []
    right = matches[0] if len(matches) == 1 else _as_whole(node)
    curable = bool(right and node.value and shape.fits(Node(node.value.holding(right))))
    written = f"a {kind_of(node.data)}" if node.is_dict or (node.length or 0) > 3 else brief(node.plain)
    return Finding(
        f"`{node.path}` is {written} but must be {shape.description}",
        node.place(),
        outcome=shape.outcome,
        help=did_you_mean(matches) or (f"write {right}" if curable else shape.help or f"make it {shape.description}"),
        fix=(SetValue(node.key, right),) if curable else (),
        fix_is_safe=isinstance(right, int) or same_letters(node.text or "", matches),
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


@rule(Severity.ERROR, causes=("invalid-argument-value",), at_start=False)
def quoted_value(run: Experiment) -> Verdicts:
    """A number or a truth value is written as a string.

    ## Why it matters

    YAML reads `1e-3` as a string; it wants `1.0e-3`. A string in place of a number fails as soon as it is computed
    with. `'False'` is true, as every non-empty string is. Where the run may survive, this is a warning.

    ## Fix safety

    Safe for a number: it takes the quotes off. Unsafe for a truth value, since the run so far has taken `'False'` for
    true.
    """
    for part, node, meant in _quoted(run):
        used = run.context.vocabulary.computes_with(part, node) and not _may_lie_idle(run, part)
        certain = used and not isinstance(meant, bool)
        yield Finding(
            f"`{node.name}` is the string {brief(node.text)}",
            node.place("a string"),
            outcome="every non-empty string counts as true"
            if isinstance(meant, bool)
            else "TypeError, once it is used",
            help=f"write {meant!r}, without quotes",
            fix=(SetValue(node.key, meant),),
            fix_is_safe=not isinstance(meant, bool),
            explains=(node.key,),
            severity=Severity.ERROR if certain else Severity.WARNING,
        )


def _may_lie_idle(run: Experiment, part: Component) -> bool:
    """mmengine's schedulers compute nothing until the rate is to change."""
    if part.registry != "param_scheduler":
        return False
    return not (run.schedule and any(p.scheduler is part and run.schedule.moves(p) for p in run.schedule.phases))


def _quoted(run: Experiment) -> Iterator[tuple[Component, Node, object]]:
    for part, _, _, _ in run.demands.built:
        for name, value in part.node.data.items() if part.stock and part.node.is_dict else ():
            if name != "type" and type(value.data) is str and value.data[:1] in "-.0123456789TF":
                node, meant = part.node[name], {"True": True, "False": False}.get(value.data, _as_number(value.data))
                is_number = isinstance(part.default(node.name), (int, float))
                if meant is not None and (is_number or run.context.vocabulary.computes_with(part, node)):
                    yield part, node, meant
