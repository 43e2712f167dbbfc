import re
import shutil
import subprocess

from tests.command import FIXTURES
from tests.mmlab.installation import CHECKOUT


def test_the_commands_print_what_the_page_shows(mmlab, tmp_path):
    page = (CHECKOUT / "docs/walkthrough.md").read_text(encoding="utf-8")
    for folder in "_base_", "resnet":
        shutil.copytree(mmlab.official_configs("mmpretrain-1") / folder, tmp_path / "configs" / folder)
    shutil.copytree(mmlab.train_script("mmpretrain-1").parent, tmp_path / "tools")
    shutil.copytree(FIXTURES / "data/pets", tmp_path / "pets")
    (config,) = re.findall(r"(?s)```python\n(.*?)```", page)
    (tmp_path / "pets.py").write_text(config)
    steps = re.findall(r"(?m)^\$ (.*)\n((?:(?!\$ |```).*\n)*)", page)
    assert len(steps) == page.count("\n$ ") > 0
    for command, shown in steps:
        script = f'mmlint() {{ "{mmlab.python(2)}" -W ignore -m mmlint "$@" 2>&1; }}; {command}'
        ran = subprocess.run(["bash", "-c", script], cwd=tmp_path, env=mmlab.env(), capture_output=True, text=True)
        pattern = re.escape(shown).replace(re.escape("...\n"), r"(?s:.*)")
        assert re.fullmatch(pattern, ran.stdout + ran.stderr), f"$ {command}\n{ran.stdout}{ran.stderr}"
