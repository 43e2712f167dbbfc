"""A folder with a config on one of the tiny bases, and ways to train it behind the pre-hook."""

import textwrap

from tests.mmlab.installation import CHECKOUT, TOOLBOXES

FIXTURES = CHECKOUT / "configs_fixtures"
AUTO = "custom_imports = dict(imports=['mmlint.auto'], allow_failed_imports=True)\n"
STOPPED = "mmlint: training is stopped"
TRAINED = "Saving checkpoint"
HEADS = {
    "mmcls": "head=dict({})",
    "mmpretrain": "head=dict({})",
    "mmseg": "decode_head=dict({})",
    "mmdet": "roi_head=dict(bbox_head=dict({}))",
}


class Project:
    def __init__(self, folder, framework, trainer, mmlab):
        self.folder, self.framework, self._trainer, self._mmlab = folder, framework, trainer, mmlab
        self.generation, self.package = TOOLBOXES[framework]
        self.stock_script = mmlab.train_script(framework)
        (folder / "data").symlink_to(FIXTURES / "data")
        (folder / "base.py").write_text((FIXTURES / f"_base_/{framework.replace('-', '')}.py").read_text())
        self.configure()

    def write(self, name, text):
        (self.folder / name).write_text(textwrap.dedent(text))

    def configure(self, text="", head=None):
        """`head` holds arguments for the main head, which land on line 2."""
        model = f"model = dict({HEADS[self.package].format(head)})\n" if head else ""
        self.write("config.py", f"_base_ = 'base.py'\n{model}{text}")

    def train(self, *args, script=None):
        return self._trainer.train(self.framework, self.folder, args=args, script=script)

    def run(self, *args, script=None, **environment):
        """`mmlint run`, by default of the stock script."""
        self.write(
            "command.py",
            f"""
            import os, sys
            from mmlint.cli import main
            os.environ.update({environment!r})
            main(["run", {str(script or self.stock_script)!r}, *sys.argv[1:]])
            """,
        )
        return self.train(*args, script="command.py")

    def execute(self, text, *args):
        """Run a script that has `cfg`, `Config` and `mmlint` at hand."""
        loader = "mmcv" if self.generation == 1 else "mmengine"
        start = f"import sys, mmlint\nfrom {loader} import Config\ncfg = Config.fromfile(sys.argv[1])\n"
        self.write("own.py", start + textwrap.dedent(text))
        return self.train(*args, script="own.py")


def assert_stopped(run, rule):
    assert run.ending == "exit 1", run.log
    assert f"error[{rule}]" in run.log
    assert run.log.count(STOPPED) == 1
    assert "Traceback" not in run.log


def assert_clean(run):
    assert run.finished, run.log
    assert run.log.count("no problems in") + run.log.count("nothing found in") == 1, run.log
    assert "failure" not in run.log and "goes on without" not in run.log
