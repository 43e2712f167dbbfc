"""Installed packages that cannot do this run, whatever the config says."""

from __future__ import annotations

from mmlint.catalog.versions import narrowest
from mmlint.datasets.facts import Problem
from mmlint.experiment.installation import Distribution
from mmlint.experiment.run import Experiment
from mmlint.findings import Finding, Place, Severity, Span
from mmlint.records import replace
from mmlint.rules.registry import Verdicts, rule
from mmlint.rules.symptoms import Signs, Symptom, own_error
from mmlint.wording import quoted

# torch allows a list of names from these, which grows from release to release.
_PARTLY_ALLOWED = ("torch", "collections", "builtins", "__builtin__", "_codecs")


def _place(package: Distribution) -> Place:
    return Place(f"version {package.number}", Span(package.folder))


def _if_it_trains_there(run: Experiment, finding: Finding) -> Finding:
    """An environment that mmlint has only found may not be the one that trains."""
    if run.context.environment_known:
        return finding
    where = f"with `{run.show(run.context.python)}`" if run.context.python else "in mmlint's own environment"
    return replace(
        finding,
        outcome=f"{finding.outcome}, if you train {where}",
        help=f"{finding.help}; or name the interpreter that trains, with `--python PATH`",
        severity=Severity.WARNING,
    )


@rule(
    Severity.ERROR,
    crash=Signs(
        {
            Symptom(r"\w+==\S+ is used but incompatible", "a toolbox refuses the version of a package below it"): 1,
            Symptom(
                r"Numpy is not available|numpy\.core\.multiarray failed to import|numpy\.dtype size changed",
                "a package was built for another NumPy than the installed one",
            ): 1,
            Symptom(r"FormatCode\(\) got an unexpected keyword argument 'verify'", "yapf is too new"): 1,
        }
    ),
)
def incompatible_package(run: Experiment) -> Verdicts:
    """An installed package has a version that another one refuses.

    ## Why it matters

    Each toolbox asserts a range for mmcv, mmengine and the toolboxes that it builds on, and pip does not know these
    ranges. mmlint reads them from the toolbox's `__init__.py`, so a bound that you have raised counts. Besides, torch
    before 2.3 cannot use NumPy 2, and older releases of mmcv and mmengine cannot log a config with yapf from 0.40.2.

    It is an error in the environment that `--python` names, and a warning in one that mmlint has only found.

    ## Example

    ```sh
    mim install mmdet==3.3.0 mmcv==2.2.0
    ```

    ## Use instead

    ```sh
    mim install mmdet==3.3.0 "mmcv>=2.0.0rc4,<2.2.0"
    ```
    """
    for requirement in run.installation.requirements:
        by, of = requirement.by, requirement.of
        if not any(bound.admits(of.number) is False for bound in requirement.bounds):
            continue
        wanted = ",".join(map(str, requirement.bounds))
        together = narrowest(run.installation.bounds_on(of))
        cure = f'run `{requirement.installer} install "{of.name}{",".join(map(str, together))}"`'
        if not together:
            cure = f"no {of.name} suits all that is installed: choose another release of {by.name}"
        finding = Finding(
            f"{by} needs {of.name}{wanted}, but {of.number} is installed",
            requirement.stated,
            (_place(of),),
            requirement.crash,
            "; ".join(filter(None, (cure, requirement.otherwise))),
        )
        yield _if_it_trains_there(run, finding)


@rule(Severity.ERROR, crash=own_error(r"No module named 'mmcv\._ext'", "mmcv has no compiled operators"))
def missing_compiled_ops(run: Experiment) -> Verdicts:
    """The run needs mmcv's compiled operators, and the installed mmcv has none.

    ## Why it matters

    `mmcv-lite`, and `mmcv` before 2.0, come without them. That does for most classifiers. mmdet and most releases of
    mmseg import the operators with their models, whichever model is trained.

    It is an error in the environment that `--python` names, and a warning in one that mmlint has only found.

    ## Example

    ```sh
    pip install mmdet==3.3.0 mmcv-lite==2.1.0
    ```

    ## Use instead

    ```sh
    mim install mmdet==3.3.0 mmcv==2.1.0
    ```
    """
    if missing := run.installation.missing_operators:
        build, bounds = missing.build, narrowest(run.installation.bounds_on(missing.build))
        suits = all(bound.admits(build.number) for bound in bounds)
        wanted = f"=={build.number}" if suits else ",".join(map(str, bounds))
        finding = Finding(
            f"{missing.needed_by} needs compiled operators, and the installed {build} has none",
            missing.at,
            (Place("no `_ext` library", Span(build.folder)),),
            "ModuleNotFoundError: No module named 'mmcv._ext'",
            f'run `pip uninstall {build.name}`, then `mim install "{missing.full_build}{wanted}"`',
        )
        yield _if_it_trains_there(run, finding)


@rule(
    Severity.ERROR,
    crash=own_error(r"Weights only load failed|WeightsUnpickler error", "torch refuses an object in a checkpoint"),
)
def checkpoint_refused(run: Experiment) -> Verdicts:
    """A checkpoint holds objects that torch, from 2.6, refuses to load.

    ## Why it matters

    From 2.6 `torch.load` defaults to `weights_only=True`, and mmcv 1.x and mmengine 0.10 leave it at that. A checkpoint
    that mmengine saved in training holds its log's history, so it can be neither resumed nor fine-tuned. There is no
    finding if the loader, the script, the config or a module of yours speaks of `weights_only` or of safe globals.

    It is an error in the environment that `--python` names, and a warning in one that mmlint has only found.

    ## Example

    ```sh
    python tools/train.py config.py --cfg-options load_from=work_dirs/first/epoch_12.pth
    ```

    ## Use instead

    ```sh
    export TORCH_FORCE_NO_WEIGHTS_ONLY_LOAD=1  # only for files that you trust: a pickle can run code
    python tools/train.py config.py --cfg-options load_from=work_dirs/first/epoch_12.pth
    ```
    """
    loader, scanner = run.installation.strict_loader, run.context.scanner
    if loader is None or scanner is None:
        return
    for file in (checkpoint.file for checkpoint in run.checkpoints):
        read = scanner.checkpoint(file.path)
        names = () if isinstance(read, Problem) else read.globals
        if refused := sorted(name for name in names if name.partition(".")[0] not in _PARTLY_ALLOWED):
            finding = Finding(
                f"{loader.torch} refuses the checkpoint `{run.show(file.path)}`, as {loader.caller} loads it",
                file.node.place("loaded with `weights_only=True`"),
                (file.place(f"it holds {quoted(refused)}"),),
                "UnpicklingError: Weights only load failed",
                'if you trust the file, set TORCH_FORCE_NO_WEIGHTS_ONLY_LOAD=1; "torch<2.6" loads it too',
            )
            yield _if_it_trains_there(run, finding)


@rule(
    Severity.ERROR,
    crash=own_error(
        r"'(?:gbk|cp9\d\d|charmap)' codec can't decode",
        "a file is opened in the system's encoding",
        within=r"config\.py",
    ),
)
def config_not_in_locale(run: Experiment) -> Verdicts:
    """A config has text that the installed mmcv cannot decode on this system.

    ## Why it matters

    mmcv before 1.3.4 opens configs in the system's encoding, such as GBK on a Chinese Windows. Most text in UTF-8 is
    not valid there, and a comment is enough. Saving the file as GBK does not help, since Python then imports it.

    It is an error in the environment that `--python` names, and a warning in one that mmlint has only found.

    ## Example

    ```bat
    python tools\\train.py config.py
    ```

    ## Use instead

    ```bat
    set PYTHONUTF8=1
    python tools\\train.py config.py
    ```
    """
    for reader, encoding, span in run.installation.misread_configs:
        finding = Finding(
            f"{reader} opens this file as {encoding}, in which it is not valid",
            Place(f"not {encoding}", span),
            (_place(reader),),
            "UnicodeDecodeError, when the config is loaded",
            "set PYTHONUTF8=1 for training and for mmlint, or keep the file to ASCII",
        )
        yield _if_it_trains_there(run, finding)
