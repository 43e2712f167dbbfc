"""Weights that are loaded before training."""

from __future__ import annotations

from collections import Counter

from mmlint.datasets.facts import Cause, Problem
from mmlint.experiment.paths import first_missing, likely_meant
from mmlint.experiment.run import Experiment
from mmlint.findings import Finding, SetValue, Severity, Skipped
from mmlint.rules import symptoms
from mmlint.rules.registry import Verdicts, rule
from mmlint.rules.symptoms import Signs
from mmlint.wording import brief, plural, quoted

_WHOLE_MODEL = frozenset(
    "backbone neck head decode_head auxiliary_head bbox_head rpn_head roi_head data_preprocessor".split()
)


@rule(Severity.ERROR, crash=Signs({symptoms.FILE_NOT_FOUND: 2}), at_start=True)
def missing_checkpoint(run: Experiment) -> Verdicts:
    """A local checkpoint in `load_from` or `init_cfg` does not exist, or is no checkpoint.

    ## Why it matters

    The run fails after the model and the data have been built. URLs are not checked. A checkpoint whose head has
    another size is ordinary fine-tuning, and is fine.
    """
    for file, *_ in run.checkpoints:
        if run.context.scanner is None:
            yield Skipped("checkpoints", "data is not read")
        elif isinstance(read := run.context.scanner.checkpoint(file.path), Problem):
            if read.cause.unchecked:
                yield Skipped(f"`{run.show(file.path)}`", f"it {read.cause.value}")
                continue
            missing = read.cause is Cause.MISSING
            yield Finding(
                f"the checkpoint `{run.show(file.path)}` {read.cause.value}",
                file.node.place("not found" if missing else ""),
                (file.place(read.detail),) * (not missing),
                outcome="FileNotFoundError" if missing else "`torch.load` fails",
                help=(missing and likely_meant(file, first_missing(file.path), run.context.root, []))
                or "download it again, or correct the path",
            )


@rule(Severity.WARNING)
def checkpoint_prefix_mismatch(run: Experiment) -> Verdicts:
    """An `init_cfg` loads a checkpoint of which no weight fits its module.

    ## Why it matters

    A whole model's checkpoint names its weights `backbone.conv1.weight`. Loaded into a backbone without
    `prefix='backbone'` it matches nothing, and the run silently starts from random weights. A prefix that no weight
    has is an error.

    ## Fix safety

    Unsafe, as it changes the weights that training starts from. It adds the prefix when the checkpoint has weights
    under the module's own name.
    """
    for file, prefix, into, _ in run.checkpoints:
        read = run.context.scanner.checkpoint(file.path) if run.context.scanner else None
        if read is None or isinstance(read, Problem) or prefix is None or into is None or prefix.unknown:
            continue
        names = [name for name, shape in read.weights.items() if shape is not None]
        heads = Counter(
            name[len("module.") :].partition(".")[0] if name.startswith("module.") else name.partition(".")[0]
            for name in names
        )
        slot = into.node.name
        found = file.place(f"{plural(len(names), 'weight')}, under {quoted(heads)}")
        if prefix.text and names and not any(name.startswith(prefix.data.rstrip(".") + ".") for name in names):
            yield Finding(
                f"no weight of the checkpoint starts with {brief(prefix.text)}",
                prefix.place("matches nothing"),
                (found,),
                outcome=f"AssertionError: {prefix.text} is not in the pretrained model",
                help=f"set `prefix={slot!r}`" if slot in heads else "remove `prefix`",
                fix=(SetValue(prefix.key, slot),) if slot in heads else (),
                severity=Severity.ERROR,
            )
        elif prefix.off and slot != "model" and slot in heads and heads.keys() <= _WHOLE_MODEL:
            yield Finding(
                f"the checkpoint holds a whole model, and none of its weights fits `{into.node.path}`",
                file.node.place("loaded without a prefix"),
                (found,),
                outcome="training finishes, having started from random weights",
                help=f"add `prefix={slot!r}`",
                fix=(SetValue(prefix.key, slot),),
            )
