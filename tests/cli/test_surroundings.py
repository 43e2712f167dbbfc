"""A full disk, a closed stream or a deleted working folder gives a plain ending."""

import subprocess
import sys
from pathlib import Path

import pytest

from tests.command import FIXTURES

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full")
SOUND, BROKEN = FIXTURES / "_base_/mmcls0.py", FIXTURES / "reports/mixup_broken.py"
EXECUTABLE = Path(sys.executable).with_name("mmlint")


@pytest.mark.parametrize(
    ("shell", "words", "status", "said"),
    [
        ('"$@" > /dev/full', [SOUND], 2, "mmlint: the output cannot be written: No space left on device\n"),
        ('"$@" > /dev/full', ["rule"], 2, "mmlint: the output cannot be written: No space left on device\n"),
        ('"$@" > /dev/full 2>&1', [BROKEN, "--diff"], 2, ""),
        ('"$@" 2>&-', [SOUND], 0, ""),
        ('"$@" >&-', [BROKEN], 1, ""),
        ('"$@" <&-', ["explain", "-"], 0, ""),
        (
            'mkdir gone; cd gone; rmdir ../gone; "$@"',
            [SOUND],
            2,
            "mmlint: the working folder no longer exists; change to another\n",
        ),
    ],
    ids=range(7),
)
@pytest.mark.parametrize("start", [[EXECUTABLE], [sys.executable, "-m", "mmlint"]], ids=["executable", "module"])
def test_the_ending_is_plain(tmp_path, start, shell, words, status, said):
    root = [] if words[0] == "rule" else ["--root", FIXTURES]
    command = ["sh", "-c", shell, "sh", *start, *words, *root]
    ran = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert (ran.returncode, ran.stderr) == (status, said)


@pytest.mark.parametrize(("entry", "ending"), [("program", "at exit\n"), ("main", "went on\nat exit\n")])
def test_the_callers_own_code_still_runs(entry, ending):
    script = "import atexit, mmlint.cli; atexit.register(print, 'at exit')\n"
    script += f"try: mmlint.cli.{entry}()\nexcept SystemExit: print('went on')"
    assert subprocess.check_output([sys.executable, "-c", script, SOUND, "--root", FIXTURES], text=True).endswith(
        ending
    )
