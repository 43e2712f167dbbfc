"""Other interpreters on this computer: `ast` differs between versions."""

import shutil
import subprocess
from pathlib import Path

import pytest


def find_python(version):
    installed = sorted(Path.home().glob(f".pyenv/versions/{version}.*/bin/python"))
    for python in filter(None, [*installed, shutil.which(f"python{version}")]):
        if subprocess.run([python, "-V"], capture_output=True).returncode == 0:
            return python
    return pytest.skip(f"Python {version} is not installed")
