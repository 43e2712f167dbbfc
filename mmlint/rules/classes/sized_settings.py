"""Settings that have to follow a head's class count."""

from __future__ import annotations

from typing import Iterator

from mmlint.experiment.labels import Head, LabelSpace, Sized, SizedSetting
from mmlint.experiment.run import Experiment
from mmlint.findings import Finding, Place, SetValue, Severity, Span
from mmlint.rules import symptoms
from mmlint.rules.classes.certainty import count_is_certain
from mmlint.rules.registry import Verdicts, rule
from mmlint.rules.symptoms import Signs, Symptom, own_error
from mmlint.wording import everywhere, plural


def _stale(run: Experiment, kind: Sized) -> Iterator[tuple[LabelSpace, Head, list[SizedSetting], int]]:
    """Settings that differ from their head, grouped by count. Where the head is the odd one, it is blamed instead."""
    for space in run.spaces:
        for head in space.heads:
            target = space.settled if space.settled and not head.binary else head.count
            groups: dict[int, list[SizedSetting]] = {}
            for setting in head.sized_settings:
                if setting.kind is kind and setting.count not in (head.count, target):
                    groups.setdefault(setting.size, []).append(setting)
            yield from ((space, head, group, target) for group in groups.values())


def _evidence(space: LabelSpace, head: Head, group: list[SizedSetting]) -> tuple[Place, ...]:
    others = (setting.node.place(f"`{setting.owner.name}` also has {setting.size:,}") for setting in group[1:])
    return (*others, head.place(), *(space.dataset.places if space.dataset else ()))


def _wrong_count(
    run: Experiment, space: LabelSpace, head: Head, group: list[SizedSetting], target: int, message: str
) -> Finding:
    first = group[0]
    return Finding(
        message,
        first.node.place(plural(first.count, "class") + ("" if first.node.written else ", by default")),
        _evidence(space, head, group),
        outcome=first.crash or "training may finish, with targets made for another number of classes",
        help=f"set `num_classes={target}`" + everywhere(len(group)),
        fix=tuple(SetValue(setting.node.key, target) for setting in group),
        severity=Severity.ERROR if first.crash else Severity.WARNING,
        fix_is_safe=count_is_certain(run, space),
    )


@rule(
    Severity.ERROR,
    crash=Signs(
        {
            symptoms.ONE_HOT: 1,
            symptoms.SCATTER_INDEX: 1,
            symptoms.TARGET_SHAPE: 1,
            symptoms.TENSOR_SIZES: 1,
            symptoms.DEVICE_ASSERT: 3,
        },
        clue=r"mixup|cutmix|resizemix|augment|one_?hot",
        packages=symptoms.CLASSIFIERS,
    ),
)
def augment_num_classes(run: Experiment) -> Verdicts:
    """Mixup, CutMix or ResizeMix makes one-hot labels for another number of classes than the head has.

    ## Why it matters

    Mixing needs one-hot labels, and their width never comes from the head. In mmcls 0.x each augment has its own
    `num_classes`. In mmpretrain it is the data preprocessor's, which must be set once augments or `to_onehot` are on;
    `model.data_preprocessor`, if present, replaces the top-level one whole.

    ## Fix safety

    Safe where it follows a count that the dataset gives and nothing contradicts. Following the head alone is unsafe,
    since the head may be the stale one.
    """
    for space, head, group, target in _stale(run, Sized.AUGMENT):
        owner = group[0].owner
        name = f"`{owner.name}`" if owner.registry == "batch_augment" and owner.info else "the data preprocessor"
        against = (
            space.dataset.subject if space.dataset and space.dataset.count == target else f"the head has {target:,}"
        )
        yield _wrong_count(
            run,
            space,
            head,
            group,
            target,
            f"{name} makes one-hot labels for {plural(group[0].count, 'class')} but {against}",
        )
    width = run.batches.one_hot.width if run.batches.one_hot else None
    if (
        run.batches.one_hot
        and width is not None
        and width.unset
        and len(run.spaces) == 1
        and run.spaces[0].task is None
    ):
        count = run.spaces[0].settled
        yield Finding(
            f"labels are made one-hot, but `{width.path}` is not set",
            run.batches.one_hot.because.key_place("this needs one-hot labels"),
            (width.place("no `num_classes` here"), run.heads[0].place()),
            outcome="AssertionError: Cannot generate one-hot format labels because not set `num_classes`",
            help=f"set `num_classes={count}` in `{width.path.rpartition('.')[0]}`",
            fix=(SetValue(width.key, count),),
            fix_is_safe=count_is_certain(run, run.spaces[0]),
        )


@rule(
    Severity.ERROR,
    crash=Signs(
        {
            Symptom(r"num_classes should equal to cls_score", "the loss and the head count classes differently"): 1,
            symptoms.BARE_ASSERTION: 2,
        },
        clue=r"seesaw|label_smooth",
    ),
)
def loss_num_classes(run: Experiment) -> Verdicts:
    """A loss or an assigner has a class count of its own that differs from its head's.

    ## Why it matters

    `LabelSmoothLoss` and `SeesawLoss` assert that their count equals the width of the scores. `SeesawLoss` has 1,203
    classes unless it is told otherwise.

    ## Fix safety

    Safe where it follows a count that the dataset gives and nothing contradicts. Following the head alone is unsafe,
    since the head may be the stale one.
    """
    for space, head, group, target in _stale(run, Sized.LOSS):
        message = f"`{group[0].owner.name}` has {plural(group[0].count, 'class')} but its head has {head.count:,}"
        yield _wrong_count(run, space, head, group, target, message)


@rule(
    Severity.ERROR,
    crash=Signs(
        {
            Symptom(
                r"weight tensor should be defined either for all", "the loss has another number of weights than classes"
            ): 1,
            symptoms.TENSOR_SIZES: 2,
        }
    ),
)
def class_weight_length_mismatch(run: Experiment) -> Verdicts:
    """`class_weight` or `pos_weight` does not have one entry for each class.

    ## Why it matters

    torch refuses a weight tensor of any other length. Softmax box heads and MaskFormer heads need one entry more, for
    the background, at the end. A list that a base computed from its own count does not follow an overridden one.
    Dice, Lovasz and Tversky losses ignore surplus entries, which is a warning.
    """
    for space, head, group, target in _stale(run, Sized.WEIGHTS):
        first = group[0]
        needed = target + first.extra
        crash = first.crash or ("IndexError, in the loss" if first.count < head.count else None)
        in_file = (Place(plural(first.size, "weight"), Span(first.file)),) if first.file else ()
        yield Finding(
            f"`{first.node.name}` has {plural(first.size, 'entry')} but `{head.component.name}` needs {needed:,}",
            first.node.place(plural(first.size, "weight")),
            (*in_file, *_evidence(space, head, group)),
            outcome=crash or "training finishes, with weights that were meant for other classes",
            help=f"give {needed:,} weights, in class order" + (", the last for the background" if first.extra else ""),
            severity=Severity.ERROR if crash else Severity.WARNING,
        )


@rule(
    Severity.ERROR,
    crash=own_error(
        r"index k out of range|Top-\d+ accuracy is unavailable", "there are fewer than k classes", clue=r"accuracy"
    ),
)
def topk_above_class_count(run: Experiment) -> Verdicts:
    """Top-k accuracy is asked for with a k above the number of classes.

    ## Why it matters

    The run fails when the accuracy is first computed, often after a whole epoch. mmcls 0.x evaluates top-5 unless
    `evaluation.metric_options.topk` says otherwise. A head's own `topk` matters only with `cal_acc=True`.

    ## Fix safety

    Safe, unless the head's count is in doubt too. It drops the values that are too large.
    """
    for node, head, in_training in run.scoring.top_ks:
        when = "at the first step" if in_training else run.first_scoring
        values = [node.integer] if node.integer else node.list_of(int)
        if values and max(values) > head.count > 0:
            kept = tuple(k for k in values if k <= head.count) or (1,)
            yield Finding(
                f"top-{max(values)} accuracy is computed but the head has {plural(head.count, 'class')}",
                node.place(f"top-{max(values)}" + ("" if node.written else ", by default")),
                (head.place(),),
                outcome=f"RuntimeError: selected index k out of range, {when}",
                help=f"set `{node.path}={kept}`",
                fix=(SetValue(node.key, kept),),
                fix_is_safe=True,
            )
