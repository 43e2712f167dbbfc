"""The heads' class counts, against each other and against the dataset."""

from __future__ import annotations

from mmlint.experiment.labels import Head, LabelSpace
from mmlint.experiment.run import Experiment
from mmlint.experiment.sources.base import Naming, Source
from mmlint.findings import Finding, SetValue, Severity
from mmlint.rules import symptoms
from mmlint.rules.classes.certainty import count_is_certain, folders_of_one_split
from mmlint.rules.registry import Verdicts, rule
from mmlint.rules.symptoms import Signs
from mmlint.wording import everywhere, plural

_TESTED = "the test finishes with scores of the wrong classes"


@rule(
    Severity.ERROR,
    crash=Signs(
        {
            symptoms.COUNT_CHECK: 1,
            symptoms.DEVICE_ASSERT: 1,
            symptoms.LOSS_TARGET: 1,
            symptoms.UNNAMED_PREDICTION: 1,
            symptoms.ILLEGAL_ACCESS: 2,
            symptoms.TARGET_SHAPE: 2,
            symptoms.TENSOR_INDEX: 2,
            symptoms.ONE_HOT: 3,
            symptoms.SCATTER_INDEX: 3,
        }
    ),
)
def head_num_classes(run: Experiment) -> Verdicts:
    """A head's class count differs from the dataset's, or from the other heads'.

    ## Why it matters

    With too few outputs the first high label ends the run, on a GPU with "CUDA error: device-side assert triggered"
    and no cause. With too many, a classifier or segmentor trains and wastes outputs, and a detector fails in the COCO
    evaluation, though with a focal loss a few spare classes may never be predicted. A detector that is one class short
    takes that class for background. Runs that may finish get a warning.

    A head that computes its own loss may use its count in another way, so a mismatch there is a warning.

    Heads that rightly differ are left alone: RPN, semantic, STDC, binary and class-agnostic heads.

    ## Fix safety

    Safe where the dataset gives the count and nothing contradicts it: the names, folders and labels of both splits and
    the class weights all fit. Without class names in the config, the validation data or another head has to confirm it.
    Following a disputed dataset, or only a majority of the heads, is unsafe.
    """
    for space in run.spaces:
        target = space.settled or max((head.classes for head in space.heads), default=0)
        odd: dict[int, list[Head]] = {}
        for head in space.heads:
            lone_name = head.binary and target == 1
            # Beside a head that is right, one of the user's with so few outputs finds edges or objects.
            other_task = head.doubt and head.count <= 2 and any(other.classes == target for other in space.heads)
            if (head.classes != target and not lone_name and not other_task) or (
                head.count < 1 and space.noun == "class"
            ):
                odd.setdefault(head.count, []).append(head)
        for heads in odd.values():
            yield _mismatch(run, space, heads, target)


def _mismatch(run: Experiment, space: LabelSpace, heads: list[Head], target: int) -> Finding:
    crashes = [(head, crash) for head in heads if (crash := _crash(run, space, head, target))]
    first = crashes[0][0] if crashes else heads[0]
    right = [head for head in space.heads if head.classes == target and head not in heads]
    stale = [setting for head in heads for setting in head.sized_settings if setting.count == head.count]
    related = [
        head.node.place(f"`{head.component.name}` also has {head.count:,}") for head in heads if head is not first
    ]
    if space.dataset and space.dataset.count == target:
        against = space.dataset.subject
        related += [*space.dataset.places, *folders_of_one_split(run)[:3]]
    else:
        against = f"`{right[0].component.name}` has {target:,}" if right else "it needs at least one"
    related += [head.place() for head in right[:2]]
    related += [setting.node.place(f"`{setting.owner.name}` must change with it") for setting in stale]
    if space.enforced_by:
        related.append(space.enforced_by.place("this hook compares them"))
    nodes = [*(head.node for head in heads), *(setting.node for setting in stale if setting.node.integer)]
    fits = all(label < target or first.ignores(label) for label in space.labels or ())
    bare = any(source.bare for source in run.sources(Source))
    fixable = space.settled and fits and not first.doubt and not _names_are_suspect(space)
    return Finding(
        f"`{first.component.name}` has {plural(first.count, space.noun)} but {against}",
        first.node.place(plural(first.count, space.noun) + ("" if first.node.written else ", by default")),
        tuple(related),
        outcome=crashes[0][1] if crashes else _TESTED if run.testing else _silent_outcome(space, first, target),
        help=f"give the model {plural(target, 'output')}"
        if bare
        else _help(first, target, len({node.span for node in nodes})),
        fix=tuple(SetValue(node.key, target) for node in nodes) if fixable else (),
        fix_is_safe=count_is_certain(run, space),
        severity=Severity.ERROR if crashes else Severity.WARNING,
    )


def _crash(run: Experiment, space: LabelSpace, head: Head, target: int) -> str | None:
    if head.doubt and not (space.enforced_by and head.component.hands_on(head.node.name)):
        return None
    if head.count < 1 and space.noun == "class":
        return "the head cannot be built or trained"
    if space.enforced_by and space.dataset and head.count != space.dataset.count:
        return f"AssertionError: The `num_classes` ({head.count}) in {head.component.name} does not matches the length"
    if head.classes < target:
        labels = space.labels if space.labels is not None else [target - 1] if _is_a_label(space, target - 1) else []
        if (
            label := next((label for label in labels if 0 <= label < target and head.crashes_on(label)), None)
        ) is not None:
            return head.crash_on(label)
    if crash := next(
        (setting.crash for setting in head.sized_settings if setting.count != head.count and setting.crash), None
    ):
        return crash
    if run.val and head.tie and any(other.tie == head.tie and other.count != head.count for other in space.heads):
        return f"{head.tie}, {run.first_scoring}"
    # The evaluation looks a predicted label up among the validation set's own classes.
    scored_on = max((len(source.class_names or ()) for source in run.val.sources), default=0) if run.val else 0
    surplus = space.dataset and head.predicts_beyond(max(space.dataset.count, scored_on)) and run.is_scored
    return f"{head.surplus_crash}, {run.first_scoring}" if surplus else None


def _names_are_suspect(space: LabelSpace) -> bool:
    """A type's own names may be what is wrong, when the data on disk uses few of them."""
    names = space.train.names if space.train else None
    return bool(names and names.naming is Naming.BUILT_IN and space.labels and len(space.labels) < len(names.names))


def _is_a_label(space: LabelSpace, label: int) -> bool:
    """With the data unread, a framework's own dataset and transforms still give each named class its label."""
    sources = space.train.sources if space.train and space.dataset else []
    return bool(sources) and all(
        source.conventions.names_are_labels and source.pipeline.hands_on(label) and not source.is_subset
        for source in sources
    )


def _silent_outcome(space: LabelSpace, head: Head, target: int) -> str:
    if head.doubt:
        return f"training fails or learns the wrong classes, unless this is meant: {head.doubt}"
    if head.classes > target and head.hides_spares and head.surplus_crash:
        return "the COCO evaluation fails if a spare class is ever predicted, which is unlikely with a focal loss"
    if head.classes > target:
        return f"training finishes, with {plural(head.classes - target, 'output')} that no label ever uses"
    if space.labels is None and head.crashes_on(target - 1):
        return f"training fails if a label of {head.classes + (head.spare_labels or 0)} or more reaches this head"
    return f"training finishes, and this head never learns the last {plural(target - head.classes, space.noun)}"


def _help(head: Head, target: int, places: int) -> str:
    help = f"set `{head.node.name}={max(target, 1)}`" + everywhere(places)
    if head.ignore_index is not None and head.count == target - 1:
        return help + (
            "; one output needs `use_sigmoid=True` on its loss"
            if target == 2 and head.may_be_binary
            else "; background counts as a class"
        )
    return help + ("; background is not counted" if head.surplus_crash and head.count == target + 1 else "")


@rule(Severity.WARNING)
def class_list_length_mismatch(run: Experiment) -> Verdicts:
    """The heads and the labels agree on a count, but the list of class names has another length.

    ## Why it matters

    Names never decide the labels of a classifier or a segmentor, so training goes on. The metrics, and everything
    that shows a prediction, use the names: classes are misnamed, merged or left out. A sigmoid head with one output
    still needs two names, the background's and the foreground's.
    """
    for space in run.spaces:
        if not space.dataset or not space.heads or space.train is None:
            continue
        head, names = space.heads[0], space.train.names
        if names and (space.names_outvoted or (head.binary and space.dataset.count == 1)):
            whose = "your own " if names.naming is Naming.BUILT_IN else ""
            yield Finding(
                f"{space.dataset.subject}, but the model and its labels have {head.classes:,}",
                space.dataset.places[0],
                (*space.dataset.places[1:], head.place()),
                outcome=f"AssertionError, in `{space.enforced_by.name}`"
                if space.enforced_by
                else "training finishes, with wrong class names in the metrics",
                help=f"give the dataset {whose}{head.classes:,} names, in the order of their labels",
                severity=Severity.ERROR if space.enforced_by else Severity.WARNING,
            )
