"""The real loader would raise. The reader has found these already, on its way."""

from __future__ import annotations

from mmlint.config.problems import LoadProblem
from mmlint.experiment.run import Experiment
from mmlint.findings import Severity
from mmlint.rules.registry import Verdicts, rule
from mmlint.rules.symptoms import own_error


def _found(run: Experiment, problem: LoadProblem) -> Verdicts:
    return (finding for finding in run.config.problems if finding.rule == problem)


@rule(Severity.ERROR)
def syntax_error(run: Experiment) -> Verdicts:
    """A config file is not valid UTF-8 Python, JSON or YAML.

    ## Why it matters

    `Config.fromfile` raises before anything else happens. It reads every file as UTF-8, so a byte order mark or
    another encoding fails too, whatever a coding line says.
    """
    return _found(run, LoadProblem.SYNTAX)


@rule(Severity.ERROR)
def evaluation_error(run: Experiment) -> Verdicts:
    """Running the config raises an exception.

    ## Why it matters

    The commonest cause is a name from a base: a child config cannot see its bases' variables. Others are a keyword
    given twice, a key that `_base_` lacks, and a reserved name such as `filename`.
    """
    return _found(run, LoadProblem.EVALUATION)


@rule(Severity.ERROR, crash=own_error(r"incorrect module is defined in `with read_base", "a base does not exist"))
def missing_base(run: Experiment) -> Verdicts:
    """A base config does not exist.

    ## Why it matters

    Paths in `_base_` are relative to the file that names them, so a config breaks when it is copied to another
    folder. mmlint suggests the nearest existing file, and still checks what the config itself sets.
    """
    return _found(run, LoadProblem.MISSING_BASE)


@rule(Severity.ERROR)
def base_cycle(run: Experiment) -> Verdicts:
    """A config inherits from itself, directly or through other files.

    ## Why it matters

    The loader follows the cycle until it ends in a RecursionError.
    """
    return _found(run, LoadProblem.CYCLE)


@rule(Severity.ERROR)
def duplicate_base_key(run: Experiment) -> Verdicts:
    """Two bases of one config define the same top-level name.

    ## Why it matters

    Bases are not merged with each other. Any shared name is a KeyError, even a scratch variable or one that both
    have from a common base.
    """
    return _found(run, LoadProblem.DUPLICATE_KEY)


@rule(Severity.ERROR, crash=own_error(r"in child config cannot inherit from base", "a dict cannot be merged"))
def merge_conflict(run: Experiment) -> Verdicts:
    """A dict overrides an inherited value that is not a dict.

    ## Why it matters

    A dict merges only into a dict. Over a list, None or a number it is a TypeError, unless it has `_delete_=True`.
    The usual victim is `bbox_head` of a cascade, which is a list.

    ## Fix safety

    Safe. It adds `_delete_=True`, unless the inherited value is a list, which has to be written out in full.
    """
    return _found(run, LoadProblem.MERGE)


@rule(Severity.ERROR)
def invalid_cfg_option(run: Experiment) -> Verdicts:
    """A `--cfg-options` override cannot be parsed or applied.

    ## Why it matters

    An override can reach into dicts, and into dicts inside lists (`pipeline.0.type=...`). It cannot replace one
    entry of a list, use a negative index, or pass through None or a tuple.
    """
    return _found(run, LoadProblem.OPTION)


@rule(Severity.ERROR)
def misused_template(run: Experiment) -> Verdicts:
    """A `{{ }}` template names nothing, or stands where it is not replaced.

    ## Why it matters

    `{{_base_.name}}` becomes a random string, which is swapped for the base's value only where it is a whole value.
    Inside quotes or an expression the random string silently stays, which is a warning.
    """
    return _found(run, LoadProblem.TEMPLATE)


@rule(Severity.ERROR)
def mixed_config_styles(run: Experiment) -> Verdicts:
    """A chain of configs mixes `_base_` with pure-Python imports.

    ## Why it matters

    mmengine takes a file for a pure-Python config as soon as it meets `with read_base()` or a third-party import
    above any `_base_` line. The two styles cannot inherit from each other.
    """
    return _found(run, LoadProblem.STYLE)


@rule(Severity.ERROR)
def config_too_large(run: Experiment) -> Verdicts:
    """A config passes one of mmlint's limits on size, nesting or computation.

    ## Why it matters

    Such a config is refused rather than half checked. The limits lie far above real use, so the cause is nearly
    always a slip, such as a list that contains itself.
    """
    return _found(run, LoadProblem.LIMIT)
