"""The build hook that compiles the helpers. Without them, the wheel is pure Python and works the same."""

import shutil
import sysconfig
import tempfile
from pathlib import Path

from hatchling.builders.hooks.plugin.interface import BuildHookInterface
from setuptools import Distribution, Extension


class CompileHelper(BuildHookInterface):
    def initialize(self, version, build_data):
        self._scratch = tempfile.TemporaryDirectory()
        for source in sorted(Path(self.root, "mmlint").glob("datasets/*/*.c")):
            try:
                library = _compile(source, self._scratch.name)
            except Exception as error:  # A compiler, a linker or a header can be missing, each with its own error.
                self.app.display_warning(f"Scans will be slower, since {source.name} did not compile: {error}")
                continue
            place = source.with_name(library.name)
            if version == "editable":
                shutil.move(library, place)
                continue
            build_data["force_include"][str(library)] = place.relative_to(self.root).as_posix()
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
