"""The dry run has what the project's script imports and sets."""

import textwrap

import pytest

from mmlint.findings import Severity
from mmlint.training.dry_run.child.preamble import run_preamble

PLUGIN = """
from mmpretrain.models import GlobalAveragePooling
from mmpretrain.registry import MODELS

MODELS.register_module('OwnNeck', module=GlobalAveragePooling)
"""
SCRIPT = """
import sys
from mmengine import Config
from mmengine.runner import Runner
sys.path.insert(0, 'src')
import plugin

cfg = Config.fromfile(sys.argv[1])
{}
Runner.from_cfg(cfg).train()
"""
BODY = "model = dict(neck=dict(type='OwnNeck'), head=dict(in_channels=5))"


@pytest.fixture
def script(tmp_path):
    (tmp_path / "src").mkdir()
    (tmp_path / "src/plugin.py").write_text(PLUGIN)
    return lambda edit: (tmp_path / "train.py").write_text(SCRIPT.format(edit))


def test_its_plugin_is_registered_and_its_edit_is_made(dry_run, script):
    script("cfg.model.head.in_channels = 64")
    result = dry_run("mmpretrain-1", BODY)
    assert result.findings == []
    assert result.checked[0].what[-1].endswith("the metric)")


def test_an_edit_that_only_running_it_would_tell_makes_a_crash_a_warning(dry_run, script):
    script("cfg.model.head.in_channels = int(input())")
    (finding,) = dry_run("mmpretrain-1", BODY).findings
    assert finding.severity is Severity.WARNING
    assert "may set `model.head.in_channels`" in finding.message


class Notes(list):
    def tell(self, event, **facts):
        self.append(event)


@pytest.fixture
def preamble(tmp_path, monkeypatch):
    def run(text):
        monkeypatch.setattr("sys.path", [])
        monkeypatch.setitem(__import__("sys").modules, "mmlint_script", None)
        (tmp_path / "train.py").write_text(textwrap.dedent(text))
        notes = Notes()
        return run_preamble(str(tmp_path / "train.py"), notes), notes

    return run


def test_only_the_setting_up_of_a_script_is_run(preamble, tmp_path):
    names, notes = preamble("""
        import logging, os, sys
        LOG = logging.getLogger(__name__)
        import mmlint_script as itself
        itself.patched = True
        HOME = os.path.dirname(__file__)
        TRACKER = 1 / 0
        WIDTH, registered = 8, []
        sys.path.append(HOME)
        try:
            import no_such_module
        except ImportError:
            fallback = True

        class Head:
            width, log = WIDTH, LOG

        def register_all():
            registered.append(Head)

        def main():
            import json
            args = parser.parse_args()
            register_all()
            runner.register_hook(args.hook)
            raise SystemExit

        if __name__ == '__main__':
            import textwrap
            main()
    """)
    assert names["sys"].path == [str(tmp_path)]
    assert [head.width for head in names["registered"]] == [8]
    assert {"patched", "fallback", "json", "textwrap"} <= names.keys()
    assert notes == []


def test_a_missing_import_fails_only_where_the_script_is_sure_to_meet_it(preamble):
    assert preamble("def rarely():\n    import no_such_module")[1] == ["left-out"]
    with pytest.raises(ModuleNotFoundError):
        preamble("import no_such_module")
