"""Comments addressed to mmlint."""

from __future__ import annotations

from mmlint.config.suppression import read_suppressions
from mmlint.experiment.run import Experiment
from mmlint.findings import Finding, Place, Severity
from mmlint.rules.registry import Verdicts, all_rules, rule
from mmlint.wording import did_you_mean, near_matches


@rule(Severity.WARNING)
def unknown_rule(run: Experiment) -> Verdicts:
    """A `# mmlint: ignore[...]` comment names no rule.

    ## Why it matters

    The comment silences nothing. `mmlint rule` lists the names.
    """
    for span, names, _ in read_suppressions(run.config.annotated):
        for name in names:
            if name not in all_rules():
                help = did_you_mean(near_matches(name, all_rules())) or "`mmlint rule` lists the rules"
                yield Finding(f"there is no rule named `{name}`", Place("", span), help=help)
