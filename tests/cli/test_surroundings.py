"""A full disk, a closed stream or a deleted working folder gives a plain ending."""

import subprocess
import sys

import pytest

from tests.command import FIXTURES

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full")
SOUND, BROKEN = FIXTURES / "_base_/mmcls0.py", FIXTURES / "reports/mixup_broken.py"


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
def test_the_ending_is_plain(tmp_path, shell, words, status, said):
    root = [] if words[0] == "rule" else ["--root", FIXTURES]
    command = ["sh", "-c", shell, "sh", sys.executable, "-m", "mmlint", *words, *root]
    ran = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert (ran.returncode, ran.stderr) == (status, said)
