"""So much of the run is out of sight that a clean report would mean little."""

from __future__ import annotations

from mmlint.experiment.run import Experiment
from mmlint.findings import Finding, Place, Severity
from mmlint.rules.registry import Verdicts, rule


@rule(Severity.WARNING)
def unresolved_base(run: Experiment) -> Verdicts:
    """A base lies in a package that mmlint did not find.

    ## Why it matters

    Most of such a config is inherited, so little of it can be checked. mmlint looks for the training environment
    among the active one, the project's own and the `python` on PATH. If it is named with `--python` and lacks the
    package, that is the error `missing-base`.
    """
    for span, package in list(run.config.unseen_bases.items())[:1]:
        python = run.context.python
        yield Finding(
            f"this base lies in `{package}`, "
            + (f"which `{run.show(python)}` does not have" if python else "and no environment with it was found"),
            Place("not read", span, ("_base_",)),
            outcome="nothing that the config inherits is checked",
            help="activate the training environment, or name its interpreter with `--python PATH`",
        )


@rule(Severity.WARNING)
def unknown_toolbox(run: Experiment) -> Verdicts:
    """Neither the config nor its project shows which toolbox trains it.

    ## Why it matters

    Class counts and data are checked as a toolbox treats them, so without one only the general rules run. mmlint goes
    by `default_scope`, the config's types, what the training script imports and what lies in the project.
    """
    model = run.config.root["model"]
    if run.context.toolbox is None and model.is_complete and run.train and not run.config.problems:
        yield Finding(
            "mmlint cannot tell which toolbox this config is for",
            model["type"].place(),
            outcome="class counts and data are not checked",
            help="name it with `--framework NAME`, or the script that trains with `--script PATH`",
        )
