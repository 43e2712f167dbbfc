"""`mmlint data PATH`"""

import functools
import os
import sys
from typing import Any, Dict, List, Mapping, Optional

import typer

from mmlint.api import make_linter
from mmlint.cache import Cache, user_cache_folder
from mmlint.cli import options, running
from mmlint.datasets.scanner import Scanner
from mmlint.engine import UsageError
from mmlint.engine.linter import no_such_path
from mmlint.experiment.balance import MOST_CLASSES
from mmlint.experiment.sources.bare import TABLE_SUFFIXES
from mmlint.survey.bare import Request
from mmlint.survey.kinds import KINDS, detect_kind
from mmlint.survey.output import FORMATS, write_survey
from mmlint.survey.surveys import survey_config, survey_path
from mmlint.wording import listing

DTYPES = ("int8", "int16", "int32", "int64", "uint8", "uint16", "uint32", "uint64", "float16", "float32", "float64")


def command(
    context: typer.Context,
    path: str = typer.Argument(..., metavar="PATH", show_default=False),
    num_classes: Optional[int] = typer.Option(None, metavar="N", min=1, max=MOST_CLASSES, help="The model's outputs."),
    ignore_index: Optional[int] = typer.Option(None, metavar="I", help="The label that the loss ignores; else -100."),
    kind: Optional[str] = typer.Option(None, metavar="NAME", help=f"{listing(KINDS, 9, 'or')}. Detected by default."),
    dtype: Optional[str] = typer.Option(None, metavar="NAME", help="The type of the values in .bin files; else int64."),
    label_column: Optional[str] = typer.Option(None, metavar="NAME", help="Of a CSV file: its name or number."),
    class_weight: bool = typer.Option(False, "--class-weight", help="Also print a `class_weight` line."),
    format: str = typer.Option("full", metavar="NAME", help=f"{listing(FORMATS, 9, 'or')}."),
    full: bool = options.FULL,
    no_cache: bool = options.NO_CACHE,
    cfg_options: Optional[List[str]] = options.CFG_OPTIONS,
    framework: Optional[str] = options.FRAMEWORK,
    python: Optional[str] = options.PYTHON,
    root: Optional[str] = options.ROOT,
    base_path: Optional[List[str]] = options.BASE_PATH,
    execute: bool = options.EXEC,
) -> None:
    """Show a dataset's classes, labels and counts, and check them.

    PATH is a config, a folder of class folders, a label list or CSV file, a folder of masks or of images and masks,
    a COCO file, or point labels in .npy or .bin files. Exits with 1 on an error, such as a label outside 0..N-1 that
    is not the ignored one.
    """
    options.choose("format", format, FORMATS)
    options.choose("kind", kind, KINDS)
    options.choose("dtype", dtype, DTYPES)
    if not os.path.exists(path):
        raise no_such_path(path)
    for_data = _given(num_classes=num_classes, ignore_index=ignore_index, dtype=dtype, label_column=label_column)
    with running.progress_bar() as progress:
        scanner = Scanner(Cache(None if no_cache else user_cache_folder()), full, progress=progress)
        kind = kind or detect_kind(os.path.abspath(path), scanner)
        if not path.lower().endswith(TABLE_SUFFIXES):
            _refuse(_given(label_column=label_column), "is for a .csv or .tsv file")
        if kind == "config":
            _refuse(for_data, "is for data without a config; a config says it itself")
            settings = options.settings(context)
            survey = survey_config(path, settings, functools.partial(make_linter, execute=execute, progress=progress))
        else:
            for_config = _given(cfg_options=cfg_options or None, framework=framework, python=python, root=root)
            for_config.update(_given(base_path=base_path or None, exec=execute or None))
            _refuse(for_config, f"is for a config, and `{path}` is none")
            survey = survey_path(Request(os.path.abspath(path), kind, **for_data), scanner)
    write_survey(survey, format, sys.stdout, class_weight=class_weight)
    running.finish(survey.result.failures, survey.result.exit_status)


def _given(**values: object) -> Dict[str, Any]:
    return {name: value for name, value in values.items() if value is not None}


def _refuse(given: Mapping[str, Any], why: str) -> None:
    if given:
        raise UsageError(f"--{next(iter(given)).replace('_', '-')} {why}")
