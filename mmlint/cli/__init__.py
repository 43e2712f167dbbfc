"""The command line. Each command is the function `command` of its module, imported only when it is used."""

from __future__ import annotations

import atexit
import contextlib
import errno
import gc
import importlib
import os
import sys

from mmlint import TYPE_CHECKING

if TYPE_CHECKING:
    from typing import Callable, NoReturn, Sequence

    import typer

COMMANDS = {
    "check": "check configs; the word may be left out",
    "show": "the merged config, with the origin of each value",
    "rule": "list the rules, or explain one",
    "data": "labels and class balance of a dataset, with or without a config",
    "run": "run a training script behind the check",
    "explain": "from a crash log to its cause",
    "server": "the language server, on stdio",
    "init": "set up VS Code, PyCharm or pre-commit",
    "completion": "the completion script for bash, zsh or fish",
}
COMPLETE_VARIABLE = "_MMLINT_COMPLETE"


def program() -> None:
    """The `mmlint` executable. Nothing runs after it, so it need not return."""
    main(leave=_leave_at_once)


def main(arguments: Sequence[str] | None = None, *, leave: Callable[[int], NoReturn] = sys.exit) -> None:
    words = list(sys.argv[1:] if arguments is None else arguments)
    if words[1:2] == ["run"] and words[0].startswith("--local"):
        # torch.distributed.launch puts `--local_rank` before all other arguments.
        words[:2] = "run", words[0]
    name = words.pop(0) if words and words[0] in (*COMMANDS, "__complete") else "check"
    for stream in ("stdin", "stdout", "stderr") if name != "run" else ():
        if getattr(sys, stream) is None:  # it was closed, as by `2>&-`
            setattr(sys, stream, open(os.devnull, "r+"))  # noqa: SIM115
    try:
        if instruction := os.environ.get(COMPLETE_VARIABLE):
            importlib.import_module("mmlint.cli.completion").answer(instruction)
        elif name == "run":
            # The script's arguments are none of the parser's business.
            importlib.import_module("mmlint.cli.run").run_script(words)
        elif name == "__complete":
            importlib.import_module("mmlint.cli.completion").answer_first_release(words)
        else:
            _dispatch(name, words, leave)
    except KeyboardInterrupt:
        sys.exit(130)
    except OSError as error:
        if (trouble := _trouble_around(error)) is None:
            raise
        _give_up(trouble)
    finally:
        if arguments is None and name != "run":
            gc.freeze()  # The process is ending, and Python would search every object for cycles.


def _trouble_around(error: Exception) -> str | None:
    """What to say of an error that comes from the machine rather than from mmlint. Of a closed pipe, nothing."""
    if not isinstance(error, OSError):
        return None
    if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EBADF, errno.EIO):
        return f"{'the output' if error.filename is None else repr(error.filename)} cannot be written: {error.strerror}"
    try:
        os.getcwd()
    except FileNotFoundError:
        return "the working folder no longer exists; change to another"
    return "" if isinstance(error, BrokenPipeError) else None


def _give_up(trouble: str) -> NoReturn:
    if trouble:
        with contextlib.suppress(OSError):
            print(f"mmlint: {trouble}", file=sys.stderr, flush=True)
    # Python flushes the streams once more as it exits, and would fail on them again.
    for stream in (sys.stdout, sys.stderr):
        try:
            stream.flush()
        except OSError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
    sys.exit(2)


def application(name: str) -> typer.Typer:
    import typer

    epilog = "\b\nCommands:\n" + "\n".join(f"  mmlint {word:<10} {text}" for word, text in COMMANDS.items())
    app = typer.Typer(add_completion=False, rich_markup_mode=None, pretty_exceptions_enable=False)
    app.command(epilog=epilog if name == "check" else None, context_settings={"help_option_names": ["-h", "--help"]})(
        importlib.import_module(f"mmlint.cli.{name}").command
    )
    return app


def _leave_at_once(status: int) -> NoReturn:
    """Python would first take every module apart, which is a twentieth of a small check."""
    atexit._run_exitfuncs()
    sys.stdout.flush()
    sys.stderr.flush()
    os._exit(status)


def _dispatch(name: str, words: list[str], leave: Callable[[int], NoReturn]) -> None:
    # Start-up and config reading make many objects and hardly any garbage.
    gc.set_threshold(2_000_000, 50, 100)
    from mmlint.cli import bundle

    bundle.load()
    from mmlint.cli import everyday, pasted, running
    from mmlint.engine import UsageError
    from mmlint.report.text import printable

    words = pasted.own_options(words) if name in ("check", "show") else words
    try:
        if name == "check" and (given := everyday.parse(words)):
            leave(running.check(given["paths"], running.settings_from(given), given["format"], given["only_configs"]))
        application(name)(args=_spread_overrides(words), prog_name="mmlint" if name == "check" else f"mmlint {name}")
    except UsageError as error:
        print(f"mmlint: {printable(str(error))}", file=sys.stderr)
        sys.exit(2)
    except Exception as error:
        if _trouble_around(error) is not None:
            raise
        import traceback

        traceback.print_exc()
        print("mmlint: this is a failure of mmlint, not of your config", file=sys.stderr)
        sys.exit(2)


def _spread_overrides(words: list[str]) -> list[str]:
    """`--cfg-options` takes any number of values, as in tools/train.py; the parser takes one for each flag."""
    spread: list[str] = []
    for word in words:
        continues = len(spread) > 1 and spread[-2] == "--cfg-options" and "=" in word and not word.startswith("-")
        spread.extend(["--cfg-options", word] if continues else [word])
    return spread
