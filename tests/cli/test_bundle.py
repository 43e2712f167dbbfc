"""The bundle of bytecode must act as the modules do, and never run stale code."""

import json
import os
import shutil
import subprocess
import sys

import pytest

from tests.command import FIXTURES
from tests.mmlab.installation import CHECKOUT

CHECK = """
import atexit, sys, mmlint.cli
atexit.register(lambda: print(sys.modules["mmlint.wording"].__spec__.loader is None, file=sys.stderr))
mmlint.cli.main()
"""
CONFIG = FIXTURES / "reports/mixup_broken.py"


def python(folder, *words):
    return subprocess.run([sys.executable, *words], cwd=folder, capture_output=True, text=True)


def check(package):
    """The report, and whether it came from the bundle."""
    ran = python(package.parent, "-c", CHECK, CONFIG, "--no-cache")
    assert ran.returncode == 1, ran.stderr
    return ran.stdout, {"True\n": True, "False\n": False}[ran.stderr]


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    package = tmp_path_factory.mktemp("built") / "mmlint"
    shutil.copytree(CHECKOUT / "mmlint", package, ignore=shutil.ignore_patterns("vscode", "*.bytecode"))
    report, bundled = check(package)
    assert not bundled
    assert python(package.parent, "-m", "mmlint.cli.bundling").returncode == 0
    return package, report


@pytest.fixture
def package(built, tmp_path):
    return shutil.copytree(built[0], tmp_path / "mmlint")


def test_it_gives_the_same_report_in_another_place_and_with_new_times(built, package):
    os.utime(package / "wording.py", (0, 0))
    assert check(package) == (built[1], True)


def replace_in(path, old, new):
    assert old in path.read_bytes()
    path.write_bytes(path.read_bytes().replace(old, new))


def test_an_edit_of_the_same_length_and_time_counts(package):
    source = package / "rules/classes/sized_settings.py"
    before = source.stat()
    replace_in(source, b"def augment_num_classes", b"def augment_num_klasses")
    os.utime(source, ns=(before.st_atime_ns, before.st_mtime_ns))
    shutil.rmtree(source.parent / "__pycache__", ignore_errors=True)
    report, bundled = check(package)
    assert "augment-num-klasses" in report
    assert not bundled


@pytest.mark.parametrize("file", ["wording.py", "records.py"])
def test_added_lines_count(package, file):
    with open(package / file, "a") as source:
        source.write("# more\n")
    assert not check(package)[1]


def test_a_new_rule_module_runs_beside_it(package):
    (package / "rules/classes/further.py").write_text("print('it ran')\n")
    report, bundled = check(package)
    assert "it ran" in report
    assert bundled


@pytest.mark.parametrize(
    "damage",
    [lambda content: b"", lambda content: content[:1000], lambda content: content[:-4] + b"\0\0\r\n"],
    ids=["empty", "cut", "of another Python"],
)
def test_a_file_that_does_not_fit_is_passed_over(built, package, damage):
    bundle = package / "cli/modules.bytecode"
    bundle.write_bytes(damage(bundle.read_bytes()))
    assert check(package) == (built[1], False)


def test_a_build_without_docstrings_keeps_the_pages_of_the_rules(package):
    assert python(package.parent, "-OO", "-m", "mmlint.cli.bundling").returncode == 0
    assert "Why it matters" in python(package.parent, "-m", "mmlint", "rule", "unknown-argument").stdout


def test_every_fixture_gets_the_same_report_from_it(package):
    words = "-m", "mmlint", FIXTURES, "--format", "json", "--no-cache"
    bundled = python(package.parent, *words)
    (package / "cli/modules.bytecode").unlink()
    assert "Traceback" not in bundled.stderr
    assert json.loads(bundled.stdout)["findings"]
    assert bundled.stdout == python(package.parent, *words).stdout


def test_a_traceback_shows_the_source(package):
    script = "from mmlint.cli import bundle; bundle.load(); import mmlint.wording as w, os; os.chdir('/'); w.listing(1)"
    ran = python(package.parent, "-c", f"import traceback\ntry: {script}\nexcept TypeError: traceback.print_exc()")
    shown = ran.stderr.splitlines()
    place = next(number for number, line in enumerate(shown) if "wording.py" in line)
    assert shown[place + 1].strip() in (package / "wording.py").read_text()
