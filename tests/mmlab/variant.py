"""Environments that differ from the real ones in a package or two."""

import re
import subprocess


class Variant:
    """A virtual environment whose packages are links to those of a real one, until one is changed."""

    def __init__(self, mmlab, generation, folder):
        self._mmlab, self._real = mmlab, mmlab.site_packages(generation)
        self.python, self.site = folder / "bin/python", folder / "lib/python3.10/site-packages"
        self.site.mkdir(parents=True)
        self.python.parent.mkdir()
        self.python.symlink_to(mmlab.python(generation))
        home = mmlab.python(generation).parent
        (folder / "pyvenv.cfg").write_text(f"home = {home}\ninclude-system-site-packages = false\n")
        for entry in self._real.iterdir():
            (self.site / entry.name).symlink_to(entry)

    def own(self, name):
        """Make the folders above this file real, so that it can be changed."""
        path = self.site / name
        for folder in reversed(path.parents):
            if folder.is_symlink() and self.site in folder.parents:
                real = folder.resolve()
                folder.unlink()
                folder.mkdir()
                for entry in real.iterdir():
                    if entry.name != "__pycache__":
                        (folder / entry.name).symlink_to(entry)
        return path

    def edit(self, name, pattern, replacement):
        path = self.own(name)
        text, count = re.subn(pattern, replacement, path.read_text(), count=1)
        assert count, f"{name} has no {pattern}"
        path.unlink()
        path.write_text(text)
        return self

    def claim(self, package, number):
        """The package says that it has another version."""
        return self.edit(f"{package}/version.py", r"(?m)^(__version__|version) = .*", rf"\1 = '{number}'")

    def add(self, package):
        """A package's folder, in place of the installed one if there is one."""
        (self.site / package.name).unlink(missing_ok=True)
        (self.site / package.name).symlink_to(package)
        return self

    def without_operators(self):
        for library in self.own("mmcv/version.py").parent.glob("_ext*"):
            library.unlink()
        return self

    def error_of(self, code):
        done = subprocess.run([self.python, "-B", "-c", code], env=self._mmlab.env(), capture_output=True, text=True)
        return done.stderr.splitlines()[-1] if done.returncode else None
