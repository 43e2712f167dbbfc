"""Options that several commands share."""

from __future__ import annotations

from typing import Collection

import typer

from mmlint.cli.running import settings_from
from mmlint.engine import Settings, UsageError
from mmlint.wording import listing

CFG_OPTIONS = typer.Option(
    None, "--cfg-options", metavar="KEY=VALUE ...", help="Overrides, as tools/train.py takes them."
)
GPUS = typer.Option(None, metavar="N", help="The number of GPUs that training uses.")
FULL = typer.Option(False, "--full", help="Decode every image.")
FRAMEWORK = typer.Option(
    None, metavar="NAME", help="Such as mmseg-1, or with a release mmseg==0.18. Detected by default."
)
PYTHON = typer.Option(
    None, metavar="PATH", help="The training environment's interpreter. Found by default; never imported from."
)
SCRIPT = typer.Option(
    None, metavar="PATH", help="The script that trains. The nearest tools/train.py or train.py by default."
)
SCRIPT_ARGS = typer.Option(None, hidden=True)
"""The script's own options, which users write as the script takes them."""
ROOT = typer.Option(None, metavar="DIR", help="Where training starts. The current directory by default.")
BASE_PATH = typer.Option(None, metavar="DIR", help="A further place to look for bases.")
NO_CACHE = typer.Option(False, "--no-cache", help="Neither read nor write the cache.")
EXEC = typer.Option(False, "--exec", help="Load through the real Config. This runs the config's code.")


def choose(what: str, chosen: str | None, choices: Collection[str]) -> None:
    if chosen is not None and chosen not in choices:
        raise UsageError(f"unknown {what} `{chosen}`; choose {listing(choices, len(choices), 'or')}")


def settings(context: typer.Context) -> Settings:
    return settings_from(context.params)
