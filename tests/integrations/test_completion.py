import os
import re
import select
import shutil
import subprocess
import sys
import time

import pytest

from mmlint.cli import COMMANDS, main
from tests.report.reading import mmlint

TYPED = {
    "mmlint --format sa": "mmlint --format sarif",
    "mmlint --format=gi": "mmlint --format=github",
    "mmlint --select data,head-n": "mmlint --select data,head-num-classes",
    "mmlint ini": "mmlint init",
    "mmlint bas": "mmlint base.py",
    "mmlint --gpus=2 --strict bas": "mmlint --gpus=2 --strict base.py",
    "mmlint show bas": "mmlint show base.py",
    "mmlint --root dat": "mmlint --root data",
}
SHELLS = {
    "bash": (["--norc", "--noprofile"], 'eval "$(mmlint completion bash)"'),
    "zsh": (["-f"], 'autoload -U compinit; compinit -u -D; eval "$(mmlint completion zsh)"'),
}


@pytest.fixture
def complete(capsys, tmp_path, monkeypatch):
    """Asks as the scripts of the first release do, which users may still have installed."""
    (tmp_path / "start/configs").mkdir(parents=True)
    monkeypatch.chdir(tmp_path / "start")

    def answer(line):
        main(["__complete", *line.split(" ")])
        return [row.partition("\t")[0] for row in capsys.readouterr().out.splitlines()]

    return answer


@pytest.fixture
def environment(project, tmp_path):
    folder = os.path.dirname(sys.executable)
    if not shutil.which("mmlint", path=folder):
        pytest.skip("needs the installed mmlint command")
    return {**os.environ, "PATH": folder + os.pathsep + os.environ["PATH"], "HOME": str(tmp_path), "TERM": "xterm"}


@pytest.mark.parametrize(
    ("line", "answer"),
    [
        ("", ["files", *COMMANDS, "configs"]),
        ("co", ["files", "completion", "configs"]),
        ("config.py ", ["files"]),
        ("config.py --no-d", ["nothing", "--no-data"]),
        ("--strict ", ["files"]),
        ("--format s", ["nothing", "sarif"]),
        ("data --format ", ["nothing", "full", "json", "html"]),
        ("check --framework=mmseg", ["nothing", "--framework=mmseg-0", "--framework=mmseg-1"]),
        ("--launcher s", ["nothing", "slurm"]),
        ("--ignore data,head-num-c", ["nothing", "data,head-num-classes"]),
        ("--root ", ["folders"]),
        ("--gpus ", ["nothing"]),
        ("rule head-num-c", ["nothing", "head-num-classes"]),
        ("init p", ["nothing", "pycharm", "pre-commit"]),
        ("completion z", ["nothing", "zsh"]),
        ("run train.py --", ["files"]),
    ],
)
def test_candidates(complete, line, answer):
    assert complete(line) == answer


@pytest.mark.parametrize("command", sorted(set(COMMANDS) - {"run"}))
def test_every_command_offers_its_options(complete, command):
    assert "--help" in complete(f"{command} --")


def test_unknown_shell_is_a_wrong_call():
    assert mmlint("completion", "csh").status == 2


def test_a_check_loads_none_of_this(project):
    script = "import atexit, sys; atexit.register(lambda: print(*sys.modules)); import mmlint.__main__"
    loaded = subprocess.check_output([sys.executable, "-c", script, "base.py"], text=True).split()
    assert "mmlint.engine.linter" in loaded
    assert not {"mmlint.cli.completion", "mmlint.integrations", "mmlint.report.html"} & set(loaded)


def read_until(terminal, pattern):
    seen, deadline = b"", time.monotonic() + 30
    while not re.search(pattern, seen, re.DOTALL):
        assert select.select([terminal], [], [], max(0, deadline - time.monotonic()))[0], seen
        seen += os.read(terminal, 4096)


@pytest.mark.parametrize("shell", SHELLS)
def test_tab_key_in_a_real_shell(environment, project, shell):
    if not shutil.which(shell) or not shutil.which("setsid"):
        pytest.skip(f"needs {shell} and setsid")
    arguments, set_up = SHELLS[shell]
    terminal, other_end = os.openpty()
    streams = dict.fromkeys(("stdin", "stdout", "stderr"), other_end)
    process = subprocess.Popen(["setsid", "-c", shell, *arguments, "-i"], env=environment, **streams)
    try:
        os.write(terminal, f"{set_up}; PS1=ready$((1+1))\n".encode())
        read_until(terminal, b"ready2")
        for typed in TYPED:
            # Ctrl-A goes to the start of the completed line, to have it recorded rather than run.
            os.write(terminal, f"{typed}\t; echo done$((1+1))\x01echo >>lines \n".encode())
            read_until(terminal, b"done2.*ready2")
    finally:
        process.kill()
        process.wait()
        os.close(terminal)
        os.close(other_end)
    assert [line.rstrip("/") for line in (project / "lines").read_text().splitlines()] == list(TYPED.values())


@pytest.mark.skipif(not shutil.which("fish"), reason="needs fish")
def test_real_fish(environment):
    script = "mmlint completion fish | source; for line in $argv; complete -C $line; end"
    output = subprocess.check_output(["fish", "--no-config", "-c", script, *TYPED], env=environment, text=True)
    completed = [line.partition("\t")[0].rstrip("/") for line in output.splitlines()]
    assert completed == [line.split()[-1] for line in TYPED.values()]
