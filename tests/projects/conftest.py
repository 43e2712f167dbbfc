import json
import shutil
import textwrap

import pytest

from tests.command import FIXTURES, child_of, mmlint


class Repository:
    """A user's project, with the fixtures' data."""

    def __init__(self, root):
        self.root = root
        (root / ".git").mkdir(parents=True)
        (root / "data").symlink_to(FIXTURES / "data")

    def write(self, path, text=""):
        file = self.root / path
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(textwrap.dedent(text).lstrip("\n"), encoding="utf-8")
        return file

    def vendor(self, package):
        """Copy a package's source in, as a fork has it."""
        unneeded = shutil.ignore_patterns(".mim", "configs", "__pycache__")
        shutil.copytree(package, self.root / package.name, ignore=unneeded)

    def edit(self, path, old, new):
        text = (self.root / path).read_text(encoding="utf-8")
        assert old in text
        (self.root / path).write_text(text.replace(old, new, 1), encoding="utf-8")

    def run(self, *words):
        return mmlint(*words, cwd=self.root)

    def lint(self, base, text, *words):
        child_of(base, self.root, text, "configs/config.py")
        return self.check("configs/config.py", *words)

    def check(self, path, *words):
        report = json.loads(self.run(path, "--format", "json", *words).out)
        assert report["failures"] == []
        return Report(report)


class Report:
    def __init__(self, report):
        self.findings, [self.checked] = report["findings"], report["checked"]
        self.verdicts = [(finding["severity"], finding["rule"]) for finding in self.findings]
        self.skipped = "\n".join(f"{entry['what']}: {entry['why']}" for entry in report["skipped"])


@pytest.fixture
def repository(tmp_path, monkeypatch):
    monkeypatch.delenv("PYTHONPATH", raising=False)
    return Repository(tmp_path / "project")
