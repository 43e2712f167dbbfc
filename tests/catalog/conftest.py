import textwrap

import pytest

from mmlint.cache import Cache
from mmlint.catalog import Catalogs, Environment


class Project:
    """A project folder beside an empty virtual environment, so that nothing installed here is seen."""

    def __init__(self, folder):
        self.root = folder / "project"
        self.site = folder / "venv/lib/python3.10/site-packages"
        self.python = folder / "venv/bin/python"
        self.cache = Cache(folder / "cache")
        for made in (self.root, self.site, self.python.parent):
            made.mkdir(parents=True)
        self.python.touch(mode=0o755)
        (folder / "venv/pyvenv.cfg").write_text("include-system-site-packages = false\n")

    def write(self, path, text=""):
        file = self.root / path
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(textwrap.dedent(text).lstrip("\n"), encoding="utf-8")
        return file

    def environment(self, root=None):
        return Environment(str(root or self.root), str(self.python))

    def open(self, toolbox="mmdet", generation=2, imports=()):
        return Catalogs(self.environment(), self.cache).open(toolbox, generation, imports)

    def open_with(self, source):
        """mmdet 3.x with one custom import, `mine`, that has the usual registries at hand."""
        self.write("mine.py", "from mmdet.registry import DATASETS, MODELS\n" + textwrap.dedent(source).lstrip("\n"))
        return self.open(imports=["mine"])


@pytest.fixture
def project(tmp_path, monkeypatch):
    monkeypatch.delenv("PYTHONPATH", raising=False)
    return Project(tmp_path)
