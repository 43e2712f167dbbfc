import sys

import pytest

from mmlint.catalog import Environment, InterpreterError


def test_root_comes_before_pythonpath_and_that_before_site_packages(project, monkeypatch):
    installed = project.write(project.site / "mmseg/__init__.py")
    assert project.environment().package_dir("mmseg") == str(installed.parent)
    on_path = project.write("extra/mmseg/__init__.py")
    monkeypatch.setenv("PYTHONPATH", str(project.root / "extra"))
    assert project.environment().package_dir("mmseg") == str(on_path.parent)
    checked_out = project.write("mmseg/__init__.py")
    assert project.environment().package_dir("mmseg") == str(checked_out.parent)


def test_root_may_lie_inside_a_checkout(project):
    package = project.write("mmseg/__init__.py").parent
    assert project.environment(project.root / "configs/pspnet").package_dir("mmseg") == str(package)


def test_a_plain_folder_does_not_hide_an_installed_package(project):
    project.write("mmseg/notes.txt")
    installed = project.write(project.site / "mmseg/__init__.py")
    assert project.environment().package_dir("mmseg") == str(installed.parent)


@pytest.mark.parametrize(
    ("file", "text"),
    [
        ("easy-install.pth", "# comment\nimport sys\n{checkout}\n"),
        ("mmsegmentation.egg-link", "{checkout}\n."),
        ("__editable___mmseg_finder.py", "MAPPING: dict[str, str] = {{'mmseg': {package!r}}}\nraise SystemExit\n"),
    ],
    ids=["pth", "egg-link", "finder"],
)
def test_editable_installs_are_found(project, file, text):
    package = project.write("../checkout/mmseg/__init__.py").parent.resolve()
    project.write(project.site / file, text.format(checkout=package.parent, package=str(package)))
    assert project.environment().package_dir("mmseg") == str(package)


def test_versions_come_from_the_source_or_the_distribution(project):
    project.write("mmseg/__init__.py", "raise SystemExit")
    project.write("mmseg/version.py", "__version__ = '0.30.0'")
    project.write(project.site / "torch/__init__.py")
    project.write(project.site / "torch-2.1.2.dist-info/METADATA")
    environment = project.environment()
    assert [environment.version(name) for name in ("mmseg", "torch", "mmdet")] == ["0.30.0", "2.1.2", None]


def test_the_running_interpreter_is_the_default(project):
    assert Environment(str(project.root), None).package_dir("pytest") == pytest.__path__[0]


def test_an_environment_folder_stands_for_its_interpreter(project):
    installed = project.write(project.site / "mmseg/__init__.py")
    assert Environment(str(project.root), str(project.python.parents[1])).package_dir("mmseg") == str(installed.parent)


def test_an_interpreter_with_an_unknown_layout_is_asked(project):
    shim = project.write("../shims/python", f'#!/bin/sh\nexec "{sys.executable}" "$@"\n')
    shim.chmod(0o755)
    assert Environment(str(project.root), str(shim)).package_dir("pytest") == pytest.__path__[0]


def test_a_missing_interpreter_is_named(project):
    with pytest.raises(InterpreterError, match=r"no Python interpreter at `.*absent`"):
        Environment(str(project.root), str(project.root / "absent"))


def test_another_program_is_no_interpreter(project):
    program = project.write("../tools/greet", "#!/bin/sh\necho hello\n")
    program.chmod(0o755)
    with pytest.raises(InterpreterError, match="does not run as a Python interpreter"):
        Environment(str(project.root), str(program))


def tattling_program(project, path):
    program = project.write(path, f"#!/bin/sh\ntouch '{project.root}/ran'\necho []\n")
    program.chmod(0o755)
    return program


@pytest.mark.parametrize("way", ["below the root", "below the current directory", "through a link"])
def test_a_program_inside_the_project_is_never_run(project, monkeypatch, way):
    program, root = tattling_program(project, "tools/python"), project.root
    if way == "below the current directory":
        monkeypatch.chdir(project.root)
        root = project.root / "configs"
    elif way == "through a link":
        link = project.root.parent / "python"
        link.symlink_to(program)
        program = link
    with pytest.raises(InterpreterError, match="lies inside the project"):
        Environment(str(root), str(program))
    assert not (project.root / "ran").exists()


def test_an_environment_inside_the_project_is_read_with_its_system_packages(project):
    python = tattling_program(project, ".venv/bin/python")
    project.write(".venv/pyvenv.cfg", f"home = {project.python.parent}\ninclude-system-site-packages = true\n")
    own = project.write(".venv/lib/python3.10/site-packages/mmseg/__init__.py")
    system = project.write(project.site / "mmcv/__init__.py")
    environment = Environment(str(project.root), str(python))
    assert [environment.package_dir(name) for name in ("mmseg", "mmcv")] == [str(own.parent), str(system.parent)]
    assert not (project.root / "ran").exists()
