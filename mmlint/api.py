"""The functions behind `mmlint.check` and `mmlint.load`."""

from __future__ import annotations

import functools
import os
from typing import Iterable, Mapping, Union

from mmlint.config import Config
from mmlint.datasets.scanning.workers import Progress
from mmlint.engine import Linter, Result, Settings, UsageError
from mmlint.findings import Skipped
from mmlint.records import replace

# `PathLike[str]` fails on Python 3.8, and in quotes it would start the compiler.
Path = Union[str, os.PathLike]  # type: ignore[type-arg]
Overrides = Union[Mapping[str, object], Iterable[str]]


def check(
    path: Path | Iterable[Path],
    *,
    cfg_options: Overrides = (),
    gpus: int | None = None,
    gpu_memory: str | None = None,
    launcher: str | None = None,
    framework: str | None = None,
    python: Path | None = None,
    script: Path | None = None,
    script_args: Iterable[str] | None = None,
    checkpoint: Path | None = None,
    root: Path | None = None,
    base_path: Iterable[Path] | None = None,
    data: bool | None = None,
    full: bool | None = None,
    cache: bool | None = None,
    select: Iterable[str] | None = None,
    ignore: Iterable[str] | None = None,
    strict: bool | None = None,
    execute: bool = False,
    dry_run: bool = False,
    compute: bool = False,
) -> Result:
    """Check a config, a folder of configs, or several of either. The arguments are the command line's options.

    Raises `UsageError` where the command would exit with 2 for a wrong call.
    """
    settings = Settings(
        select=_strings(select),
        ignore=_strings(ignore),
        strict=strict,
        gpus=gpus,
        gpu_memory=gpu_memory,
        launcher=launcher,
        framework=framework,
        python=(python and os.fspath(python)) or None,
        script=(script and os.fspath(script)) or None,
        script_args=_strings(script_args),
        checkpoint=(checkpoint and os.fspath(checkpoint)) or None,
        root=(root and os.fspath(root)) or None,
        data=data,
        cache=cache,
        full=full,
        base_path=_strings(base_path),
        cfg_options=_overrides(cfg_options),
    )
    return make_linter(settings, execute=execute, dry_run=dry_run, compute=compute).lint(_strings(path) or ())


def load(
    path: Path, framework: str | None = None, *, cfg_options: Overrides = (), python: Path | None = None
) -> Config:
    """Read a config without running it. `.to_dict()` gives its values, and `.problems` why it would not load."""
    if not os.path.isfile(path):
        raise UsageError(f"`{os.fspath(path)}` is not a file")
    settings = Settings(
        framework=framework, python=(python and os.fspath(python)) or None, cfg_options=_overrides(cfg_options)
    )
    return Linter(settings).load(os.fspath(path))


def make_linter(
    settings: Settings,
    *,
    execute: bool = False,
    dry_run: bool = False,
    compute: bool = False,
    progress: Progress | None = None,
) -> Linter:
    linter = Linter(settings, progress=progress)
    if execute:
        from mmlint.training.dry_run.real_config import load_with_framework

        linter.resolve = load_with_framework
    if dry_run:
        from mmlint.training.dry_run.outcome import add_dry_run

        linter.probe = functools.partial(add_dry_run, compute=compute, progress=progress)
    elif compute:
        raise UsageError("--compute is a way to do a dry run; add --dry-run")
    elif settings.gpu_memory:
        unmeasured = Skipped("GPU memory", "it takes --dry-run, which runs your code")
        linter.probe = lambda run, *_: replace(run, skipped=[*run.skipped, unmeasured])
    return linter


def _strings(values: Path | Iterable[Path] | None) -> tuple[str, ...] | None:
    if values is None:
        return None
    return (
        (os.fspath(values),) if isinstance(values, (str, os.PathLike)) else tuple(os.fspath(value) for value in values)
    )


def _overrides(options: Overrides) -> tuple[str, ...]:
    if isinstance(options, Mapping):
        return tuple(f"{key}={value}" for key, value in options.items())
    return _strings(options) or ()
