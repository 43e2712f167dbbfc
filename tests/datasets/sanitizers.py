"""Running a compiled helper under the address and undefined behaviour sanitizers."""

import os
import shutil
import subprocess
import sys
import sysconfig

import pytest
from hypothesis import given, seed, settings

from tests.mmlab.installation import CHECKOUT

OFTEN = settings(deadline=None, database=None, max_examples=int(os.environ.get("MMLINT_HELPER_EXAMPLES", 250)))
needs_gcc = pytest.mark.skipif(sys.platform != "linux" or not shutil.which("gcc"), reason="it needs GCC on Linux")


def write_examples(contents, folder):
    paths = []

    @seed(2)
    @OFTEN
    @given(content=contents)
    def write(content):
        paths.append(folder / f"example{len(paths)}")
        paths[-1].write_bytes(content)

    write()
    return list(map(str, paths))


def run_sanitized(source, program, paths, folder):
    """The lines that `program` prints for these paths. It imports the helper by the stem of `source`."""
    flags = "-shared -fPIC -g -O1 -Wall -Wextra -Werror -fsanitize=address,undefined -fno-sanitize-recover=all".split()
    library = folder / f"{source.stem}.so"
    subprocess.run(["gcc", *flags, "-isystem", sysconfig.get_path("include"), source, "-o", library], check=True)
    env = {
        **os.environ,
        "LD_PRELOAD": subprocess.check_output(["gcc", "-print-file-name=libasan.so"], text=True).strip(),
        "ASAN_OPTIONS": "detect_leaks=0",
        "PYTHONMALLOC": "malloc",  # In Python's own allocator, an overrun would stay inside a pool.
        "PYTHONPATH": str(CHECKOUT),
    }
    ran = subprocess.run([sys.executable, "-c", program, *paths], cwd=folder, env=env, capture_output=True, text=True)
    assert ran.returncode == 0, ran.stderr
    return ran.stdout.splitlines()
