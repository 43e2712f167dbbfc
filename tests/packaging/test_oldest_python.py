"""The oldest Python refuses annotations and type aliases that newer ones let pass, and has other syntax nodes."""

import subprocess
import sys

from tests.config.pythons import find_python
from tests.mmlab.installation import CHECKOUT

IMPORT_ALL = """
import importlib, pkgutil, mmlint

for module in pkgutil.walk_packages(mmlint.__path__, "mmlint."):
    try:
        if not module.name.endswith("__main__"):
            importlib.import_module(module.name)
    except ModuleNotFoundError as error:
        if error.name not in ("torch", "mmcv", "mmengine", "pygls", "lsprotocol"):
            raise
"""
HANDED_ON = """
import ast
from mmlint.catalog.checks.effects import handed_on_by

print(*handed_on_by(ast.parse("assert widths[depth] > 0; build(norm_cfg)")))
"""


def test_every_module_imports(tmp_path):
    subprocess.run([find_python("3.8"), "-m", "venv", "--without-pip", tmp_path], check=True)
    subprocess.run([sys.executable, "-m", "pip", "--python", tmp_path, "install", "--no-compile", CHECKOUT], check=True)
    ran = subprocess.run([tmp_path / "bin/python", "-c", IMPORT_ALL], cwd=tmp_path, capture_output=True, text=True)
    assert ran.returncode == 0, ran.stderr


def test_an_index_that_is_only_tested_stays_known():
    assert subprocess.check_output([find_python("3.8"), "-c", HANDED_ON], cwd=CHECKOUT, text=True) == "norm_cfg\n"
