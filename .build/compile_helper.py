"""The build hook that compiles the mask helper. If that fails, the wheel is pure Python and works the same."""

import shutil
import sysconfig
import tempfile
from pathlib import Path

from hatchling.builders.hooks.plugin.interface import BuildHookInterface
from setuptools import Distribution, Extension

SOURCE = Path("mmlint/datasets/masks/_scanlines.c")


class CompileHelper(BuildHookInterface):
    def initialize(self, version, build_data):
        self._scratch = tempfile.TemporaryDirectory()
        try:
            library = _compile(Path(self.root, SOURCE), self._scratch.name)
        except Exception as error:  # A compiler, a linker or Python.h can be missing, each with an error of its own.
            self.app.display_warning(f"Masks will be read by Pillow, since the helper did not compile: {error}")
            return
        place = SOURCE.with_name(library.name)
        if version == "editable":
            shutil.move(library, Path(self.root, place))
            return
        build_data["force_include"][str(library)] = place.as_posix()
        build_data["pure_python"] = False
        build_data["tag"] = "cp38-abi3-" + sysconfig.get_platform().replace("-", "_").replace(".", "_")

    def finalize(self, version, build_data, artifact_path):
        self._scratch.cleanup()


def _compile(source, folder):
    extension = Extension(source.stem, [str(source)], py_limited_api=True)
    command = Distribution({"ext_modules": [extension]}).get_command_obj("build_ext")
    command.build_lib = command.build_temp = folder
    command.ensure_finalized()
    command.run()
    return Path(command.get_ext_fullpath(extension.name))
