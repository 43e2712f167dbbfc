import functools
import textwrap

import pytest

import mmlint
from mmlint.training.dry_run import process
from tests.dry_run.preloaded import forking
from tests.mmlab.installation import CHECKOUT, TOOLBOXES

FIXTURES = CHECKOUT / "configs_fixtures"


@pytest.fixture
def check(mmlab, trainer, tmp_path, monkeypatch):
    """Checks a child of a toolbox's tiny base, in a project of its own. `code` is a module that it imports."""
    (tmp_path / "data").symlink_to(FIXTURES / "data")

    def run(framework, body="", *, code=None, **options):
        base = FIXTURES / f"_base_/{framework.replace('-', '')}.py"
        imports = "custom_imports = dict(imports=['own'])" if code else ""
        (tmp_path / "config.py").write_text(f"_base_ = {str(base)!r}\n{imports}\n{textwrap.dedent(body)}\n")
        (tmp_path / "own.py").write_text(textwrap.dedent(code or ""))
        monkeypatch.setattr(process, "execute", forking(trainer, framework))
        python = mmlab.python(TOOLBOXES[framework].generation)
        result = mmlint.check(tmp_path / "config.py", python=python, root=tmp_path, **options)
        assert not result.failures, result.failures[0].traceback
        return result

    return run


@pytest.fixture
def dry_run(check):
    return functools.partial(check, dry_run=True, select=["running"])


def gaps(result):
    return "\n".join(f"{entry.what}: {entry.why}" for entry in result.skipped)
