"""The test split, in a check of the training."""

from __future__ import annotations

from mmlint.experiment.run import Experiment
from mmlint.findings import Finding, Severity
from mmlint.rules.registry import Verdicts, rule
from mmlint.wording import plural


@rule(Severity.NOTE)
def failing_test_split(run: Experiment) -> Verdicts:
    """Training is unaffected, but tools/test.py would fail on the config's test split.

    ## Why it matters

    Training never builds the test loader or its evaluator, and many people never use them. So their faults are one
    note, which `--checkpoint FILE` turns into errors. A test split that repeats the validation's is not read again.
    """
    if run.test_faults:
        first, others = run.test_faults[0], len(run.test_faults) - 1
        yield Finding(
            f"the test split would fail: {first.message}" + (f", and {plural(others, 'more fault')}" if others else ""),
            first.at,
            first.related,
            "training is unaffected",
            "`--checkpoint FILE` checks tools/test.py",
        )
