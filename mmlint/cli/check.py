"""`mmlint CONFIG...`"""

import sys
from typing import List, Optional

import typer

from mmlint import __version__
from mmlint.cli import options, running
from mmlint.engine import UsageError
from mmlint.report import FORMATS
from mmlint.wording import listing


def _print_version(asked: bool) -> None:
    if asked:
        from mmlint.datasets.images.reader import COMPILED
        from mmlint.datasets.masks.plain_png import AVAILABLE

        helper = "the compiled helper"
        masks, headers = helper if AVAILABLE else "Pillow", helper if COMPILED else "Python"
        typer.echo(f"mmlint {__version__} (masks are read by {masks}, JPEG headers by {headers})")
        raise typer.Exit


def command(
    context: typer.Context,
    paths: List[str] = typer.Argument(..., metavar="CONFIG_OR_DIR...", show_default=False),
    cfg_options: Optional[List[str]] = options.CFG_OPTIONS,
    format: str = typer.Option("full", metavar="NAME", help=f"{listing(FORMATS, 9, 'or')}."),
    gpus: Optional[int] = options.GPUS,
    launcher: Optional[str] = typer.Option(None, metavar="NAME", help="none, pytorch, slurm or mpi."),
    framework: Optional[str] = options.FRAMEWORK,
    python: Optional[str] = options.PYTHON,
    script: Optional[str] = options.SCRIPT,
    script_args: Optional[List[str]] = options.SCRIPT_ARGS,
    checkpoint: Optional[str] = typer.Option(None, metavar="FILE", help="Check tools/test.py with this checkpoint."),
    root: Optional[str] = options.ROOT,
    base_path: Optional[List[str]] = options.BASE_PATH,
    no_data: bool = typer.Option(False, "--no-data", help="Do not read the dataset."),
    full: bool = options.FULL,
    no_cache: bool = options.NO_CACHE,
    select: Optional[List[str]] = typer.Option(None, metavar="RULES", help="Run only these rules or topics."),
    ignore: Optional[List[str]] = typer.Option(None, metavar="RULES", help="Leave out these rules or topics."),
    only_configs: bool = typer.Option(False, "--only-configs", help="Skip named files that are no whole configs."),
    strict: bool = typer.Option(False, "--strict", help="Exit with 1 on warnings too."),
    execute: bool = options.EXEC,
    dry_run: bool = typer.Option(False, "--dry-run", help="Also try a few steps on the CPU. This runs your code."),
    compute: bool = typer.Option(False, "--compute", help="With --dry-run: real arithmetic, also for large models."),
    gpu_memory: Optional[str] = typer.Option(None, metavar="SIZE", help="With --dry-run: what a GPU has, such as 24G."),
    fix: bool = typer.Option(False, "--fix", help="Apply the fixes that cannot change what you meant."),
    diff: bool = typer.Option(False, "--diff", help="Show those fixes without applying them."),
    unsafe_fixes: bool = typer.Option(False, "--unsafe-fixes", help="With --fix or --diff: also the guesses."),
    version: bool = typer.Option(False, "--version", callback=_print_version, is_eager=True, help="Show the version."),
) -> None:
    """Check OpenMMLab training configs, and name the line to change.

    The options of the stock scripts, such as --resume, --amp, --work-dir, --tta or --eval, are taken too.

    Exits with 0 if there is no error, 1 if there is, and 2 on a wrong call or a failure of mmlint.
    """
    options.choose("format", format, FORMATS)
    settings = options.settings(context)
    if checkpoint is not None and (dry_run or not checkpoint):
        raise UsageError(
            "--dry-run tries the training; leave out --checkpoint" if checkpoint else "name the checkpoint"
        )
    if fix or diff:
        from mmlint.cli.fix import fix_files

        status = fix_files(paths, settings, write=not diff, unsafe=unsafe_fixes, only_configs=only_configs)
        if diff:
            raise typer.Exit(status)
    elif unsafe_fixes:
        typer.echo("mmlint: nothing is fixed without --fix; --diff shows the edits", err=True)
    sys.exit(running.check(paths, settings, format, only_configs, execute=execute, dry_run=dry_run, compute=compute))
