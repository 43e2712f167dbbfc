import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.mmlab.installation import CHECKOUT

pytest.importorskip("pygls", reason="needs the lsp extra")


@pytest.mark.skipif(not shutil.which("nvim"), reason="needs Neovim")
def test_a_mistake_is_marked_fixed_and_followed_in_neovim(project):
    (project / "config.py").write_text("_base_ = 'base.py'\n")
    script = shutil.copy(Path(__file__).with_name("neovim_session.lua"), project)
    homes = {f"XDG_{kind}_HOME": str(project / ".home") for kind in ("CACHE", "STATE", "DATA")}
    run = subprocess.run(
        ["nvim", "--headless", "--clean", "-n", "config.py", "-c", f"luafile {Path(script).name}"],
        cwd=project,
        env={**os.environ, **homes, "PYTHON": sys.executable, "PYTHONPATH": str(CHECKOUT)},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        timeout=200,
    )
    assert json.loads(run.stdout) == {
        "rule": "unknown-argument",
        "marked": "num_clases",
        "fixed": "model = dict(head=dict(init_cfg=dict(type='Normal', layer='😀'), num_classes=4))",
        "definition": "base.py: num_classes=4,",
    }
