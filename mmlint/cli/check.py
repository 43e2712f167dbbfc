"""`mmlint CONFIG...`"""

import sys
from typing import List, Optional

import typer

from mmlint import __version__
from mmlint.api import make_linter
from mmlint.cli import options
from mmlint.engine import Settings
from mmlint.report import FORMATS
from mmlint.report.output import write_report
from mmlint.wording import listing


def _print_version(asked: bool) -> None:
    if asked:
        typer.echo(f"mmlint {__version__}")
        raise typer.Exit


def command(
    paths: List[str] = typer.Argument(..., metavar="CONFIG_OR_DIR...", show_default=False),
    cfg_options: Optional[List[str]] = options.CFG_OPTIONS,
    format: str = typer.Option("full", metavar="NAME", help=f"{listing(FORMATS, 9, 'or')}."),
    gpus: Optional[int] = typer.Option(None, metavar="N", help="The number of GPUs that training uses."),
    launcher: Optional[str] = typer.Option(None, metavar="NAME", help="none, pytorch, slurm or mpi."),
    framework: Optional[str] = options.FRAMEWORK,
    python: Optional[str] = options.PYTHON,
    root: Optional[str] = options.ROOT,
    base_path: Optional[List[str]] = options.BASE_PATH,
    no_data: bool = typer.Option(False, "--no-data", help="Do not read the dataset."),
    full: bool = typer.Option(False, "--full", help="Decode every image."),
    no_cache: bool = options.NO_CACHE,
    select: Optional[List[str]] = typer.Option(None, metavar="RULES", help="Run only these rules or topics."),
    ignore: Optional[List[str]] = typer.Option(None, metavar="RULES", help="Leave out these rules or topics."),
    only_configs: bool = typer.Option(False, "--only-configs", help="Skip named files that are no whole configs."),
    strict: bool = typer.Option(False, "--strict", help="Exit with 1 on warnings too."),
    execute: bool = options.EXEC,
    dry_run: bool = typer.Option(False, "--dry-run", help="Also train a few steps on the CPU. This runs your code."),
    fix: bool = typer.Option(False, "--fix", help="Apply the fixes that have one right answer."),
    diff: bool = typer.Option(False, "--diff", help="Show those fixes without applying them."),
    version: bool = typer.Option(False, "--version", callback=_print_version, is_eager=True, help="Show the version."),
) -> None:
    """Check OpenMMLab training configs, and name the line to change.

    Exits with 0 if there is no error, 1 if there is, and 2 on a wrong call or a failure of mmlint.
    """
    options.choose("format", format, FORMATS)
    settings = Settings(
        select=options.names(select),
        ignore=options.names(ignore),
        strict=strict or None,
        gpus=gpus,
        launcher=launcher,
        framework=framework,
        python=python,
        root=root,
        data=False if no_data else None,
        cache=False if no_cache else None,
        full=full or None,
        base_path=tuple(base_path) if base_path else None,
        cfg_options=tuple(cfg_options or ()),
    )
    if fix or diff:
        from mmlint.cli.fix import fix_files

        status = fix_files(paths, settings, write=not diff, only_configs=only_configs)
        if diff:
            raise typer.Exit(status)
    with options.progress_bar() as progress:
        linter = make_linter(settings, execute=execute, dry_run=dry_run, progress=progress)
        linter.keep_experiments = format == "html"
        result = linter.lint(paths, only_configs=only_configs)
    write_report(result, format, sys.stdout)
    for failure in result.failures:
        typer.echo(failure.traceback, err=True)
    raise typer.Exit(result.exit_status)
