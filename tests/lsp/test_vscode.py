"""The extension, built as documented and used through a real browser. docs/contributing.md says how to run this."""

import contextlib
import json
import os
import re
import shutil
import signal
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from mmlint import __version__
from tests.mmlab.installation import CHECKOUT

EXTENSION = CHECKOUT / "mmlint/lsp/vscode"
CODE_SERVER = os.environ.get("MMLINT_CODE_SERVER")
BUILT_IN = "share/code-server/lib/vscode/extensions"
CONFIG = """\
_base_ = 'base.py'

model = dict(
    backbone=dict(depth=18),
    head=dict(num_classes=4))
"""
USER_SETTINGS = {
    "workbench.startupEditor": "none",
    "workbench.colorTheme": "Default Light Modern",
    "workbench.secondarySideBar.defaultVisibility": "hidden",
    "chat.disableAIFeatures": True,
    "editor.minimap.enabled": False,
    "editor.hover.above": False,
    "files.autoSave": "off",
    "telemetry.telemetryLevel": "off",
    "window.title": "${activeEditorShort}",
}
# The Python extension is on no registry of packages. This one has the part of its interface that ours uses.
PYTHON_EXTENSION = """
const vscode = require("vscode");
const selected = () => vscode.workspace.getConfiguration("python").get("defaultInterpreterPath");
exports.activate = () => ({environments: {
  getActiveEnvironmentPath: () => ({path: selected()}),
  resolveEnvironment: async ({path}) => path ? {executable: {uri: vscode.Uri.file(path)}} : undefined,
  onDidChangeActiveEnvironmentPath: (listener) =>
    vscode.workspace.onDidChangeConfiguration((change) => change.affectsConfiguration("python") && listener()),
}});
"""

in_browser = pytest.mark.skipif(not CODE_SERVER, reason="set MMLINT_CODE_SERVER to conda-forge's code-server")


def test_the_extension_has_the_version_of_the_package():
    assert json.loads((EXTENSION / "package.json").read_text())["version"] == __version__


def python_extension(folder):
    setting = {"python.defaultInterpreterPath": {"type": "string", "default": ""}}
    manifest = dict(publisher="ms-python", name="python", version="0.0.1", engines={"vscode": "^1.82.0"})
    manifest.update(main="main.js", activationEvents=[], contributes={"configuration": {"properties": setting}})
    with zipfile.ZipFile(folder / "python.vsix", "w") as archive:
        archive.writestr("extension/package.json", json.dumps(manifest))
        archive.writestr("extension/main.js", PYTHON_EXTENSION)
    return folder / "python.vsix"


@pytest.fixture(scope="module")
def address(tmp_path_factory):
    """A code-server on loopback that has both extensions, a home of its own, and no mmlint on its PATH."""
    home = tmp_path_factory.mktemp("home")
    subprocess.run(["npm", "--prefix", EXTENSION, "run", "vsix"], check=True)
    env = {"HOME": str(home), "PATH": f"{Path(CODE_SERVER).parent}:/usr/bin:/bin", "EXTENSIONS_GALLERY": "{}"}
    for archive in EXTENSION / "mmlint.vsix", python_extension(home):
        subprocess.run([CODE_SERVER, "--install-extension", archive], env=env, check=True)
    settings = home / ".local/share/code-server/User/settings.json"
    settings.parent.mkdir(exist_ok=True)
    settings.write_text(json.dumps(USER_SETTINGS))
    flags = "--bind-addr 127.0.0.1:0 --auth none --disable-telemetry --disable-update-check --disable-workspace-trust"
    # Several of the other built-in extensions send telemetry in spite of the flag.
    for name in "python", "theme-defaults":
        shutil.copytree(Path(CODE_SERVER).parents[1] / BUILT_IN / name, home / "built-in" / name)
    command = [CODE_SERVER, *flags.split(), "--builtin-extensions-dir", home / "built-in"]
    with subprocess.Popen(command, env=env, stdout=subprocess.PIPE, text=True, start_new_session=True) as server:
        try:
            yield next(found[0] for line in server.stdout if (found := re.search(r"http://127\.0\.0\.1:\d+/", line)))
        finally:
            os.killpg(server.pid, signal.SIGKILL)


@pytest.fixture
def editor(address, project):
    from playwright.sync_api import sync_playwright

    quiet = ["--disable-background-networking", "--host-resolver-rules=MAP * ~NOTFOUND , EXCLUDE 127.0.0.1"]
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=quiet)
        with contextlib.closing(browser):
            page = browser.new_page(viewport={"width": 900, "height": 440}, locale="en-US")
            page.set_default_timeout(60_000)
            try:
                yield Editor(page, address, project)
            finally:
                page.screenshot(path=project / "last.png")


class Editor:
    def __init__(self, page, address, project):
        self.page, self.address, self.project = page, address, project
        self.squiggle = page.locator(".monaco-editor .squiggly-error")

    def configure(self, **settings):
        (self.project / ".vscode").mkdir(exist_ok=True)
        names = {"python": "python.defaultInterpreterPath", "path": "mmlint.path"}
        content = {names[name]: str(value) for name, value in settings.items()}
        (self.project / ".vscode/settings.json").write_text(json.dumps(content))

    def open(self, text):
        (self.project / "config.py").write_text(text)
        self.page.goto(f"{self.address}?folder={self.project}")
        self.page.get_by_role("treeitem", name="config.py").dblclick()
        self.line("_base_").wait_for()

    def line(self, text):
        return self.page.locator(".view-line", has_text=text)

    def point_at(self, locator):
        box = locator.bounding_box()
        self.page.mouse.move(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2, steps=5)

    def shows(self, selector, text):
        self.page.locator(selector, has_text=text).first.wait_for()


@in_browser
def test_a_mistake_is_marked_while_typing_explained_and_fixed(editor):
    editor.configure(python=sys.executable)
    editor.open(CONFIG)
    editor.page.keyboard.press("Control+B")
    editor.line("num_classes").click()
    keyboard = editor.page.keyboard
    for key in "End", "ArrowLeft", "ArrowLeft", "Backspace", "3", "Escape":
        keyboard.press(key)
    editor.point_at(editor.squiggle)
    editor.shows(".monaco-hover", "head-num-classes")
    editor.shows(".monaco-hover", "base.py")
    if picture := os.environ.get("MMLINT_SCREENSHOT"):
        editor.shows(".monaco-hover", "Quick Fix")
        editor.page.screenshot(path=picture)

    keyboard.press("Control+.")
    editor.shows(".action-widget", "num_classes to 4")
    keyboard.press("Enter")
    editor.line("num_classes=4").wait_for()
    editor.squiggle.wait_for(state="detached")

    editor.point_at(editor.line("depth").get_by_text("depth"))
    editor.shows(".monaco-hover", "model.backbone.depth")


@in_browser
def test_the_selected_interpreter_is_the_training_environment(editor, mmlab):
    program = Path(sys.executable).with_name("mmlint")
    editor.configure(path=program)
    # Only an installed mmpretrain has this base, which says that the backbone is a ResNet.
    base = "mmpretrain::resnet/resnet18_8xb32_in1k.py"
    editor.open(f"_base_ = '{base}'\ndefault_scope = 'mmpretrain'\nmodel = dict(backbone=dict(depth=19))\n")
    editor.page.locator(".monaco-editor .squiggly-hint").wait_for()
    assert editor.squiggle.count() == 0
    editor.configure(path=program, python=mmlab.python(2))
    editor.squiggle.first.wait_for()
    editor.point_at(editor.line("depth").get_by_text("19"))
    editor.shows(".monaco-hover", "`ResNet` rejects `depth=19`")


@in_browser
def test_a_missing_mmlint_is_explained_until_an_interpreter_has_it(editor):
    editor.open(CONFIG.replace("=4", "=3"))
    editor.shows(".notification-toast", "mmlint is not installed for the selected interpreter")
    editor.configure(path="/nowhere/mmlint")
    editor.shows(".notification-toast", "mmlint.path names /nowhere/mmlint")
    editor.configure(python=sys.executable)
    editor.squiggle.wait_for()
