"""The build hook that compiles the helpers and the bundle of bytecode. mmlint works the same without them."""

import shutil
import subprocess
import sys
import sysconfig
import tempfile
from pathlib import Path

from hatchling.builders.hooks.plugin.interface import BuildHookInterface
from setuptools import Distribution, Extension

BUNDLE = "mmlint/cli/modules.bytecode"


class CompileHelper(BuildHookInterface):
    def initialize(self, version, build_data):
        self._scratch = tempfile.TemporaryDirectory()
        self._add_bundle(version, build_data)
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

    def _add_bundle(self, version, build_data):
        bundle = Path(self.root if version == "editable" else self._scratch.name, BUNDLE)
        bundle.parent.mkdir(parents=True, exist_ok=True)
        if subprocess.run([sys.executable, "-B", "-m", "mmlint.cli.bundling", bundle], cwd=self.root).returncode:
            self.app.display_warning("mmlint will start more slowly, since its bytecode could not be bundled")
        elif version != "editable":
            build_data["force_include"][str(bundle)] = BUNDLE

    def finalize(self, version, build_data, artifact_path):
        self._scratch.cleanup()


def _compile(source, folder):
    extension = Extension(source.stem, [str(source)], py_limited_api=True)
    command = Distribution({"ext_modules": [extension]}).get_command_obj("build_ext")
    command.build_lib = command.build_temp = folder
    command.ensure_finalized()
    command.run()
    return Path(command.get_ext_fullpath(extension.name))
