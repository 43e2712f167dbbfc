"""`mmlint server`"""

import importlib.util
import os
import sys
from typing import List, Optional

import typer

from mmlint.cli import options
from mmlint.engine import UsageError


def command(
    context: typer.Context,
    gpus: Optional[int] = options.GPUS,
    framework: Optional[str] = options.FRAMEWORK,
    python: Optional[str] = options.PYTHON,
    script: Optional[str] = options.SCRIPT,
    root: Optional[str] = typer.Option(
        None, metavar="DIR", help="Where training starts. The editor's workspace folder by default."
    ),
    base_path: Optional[List[str]] = options.BASE_PATH,
    no_data: bool = typer.Option(False, "--no-data", help="Do not read datasets."),
    stdio: bool = typer.Option(
        False, "--stdio", hidden=True, help="Some clients pass it; there is no other transport."
    ),
) -> None:
    """Run the language server, on stdio. An editor starts it."""
    if sys.version_info < (3, 9):
        raise UsageError("the language server needs Python 3.9; install it elsewhere and name this one with --python")
    if not importlib.util.find_spec("pygls") or not importlib.util.find_spec("pygls.lsp.server"):
        raise UsageError(f'the language server needs pygls 2; run: {sys.executable} -m pip install "pygls>=2,<3"')
    from mmlint.lsp.server import make_server

    settings = options.settings(context)._replace(root=root and os.path.abspath(root))
    settings.validate()
    make_server(settings).start_io()
