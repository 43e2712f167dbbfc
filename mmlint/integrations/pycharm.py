"""A run configuration for PyCharm. Its Python console links `file.py:12`, which is how concise lines begin."""

from __future__ import annotations

import sys
from pathlib import Path
from typing import Sequence
from xml.parsers import expat
from xml.sax.saxutils import escape, quoteattr

from mmlint.integrations.project_file import Malformed
from mmlint.training.prehook.judging import GUEST

PATH = ".run/mmlint.run.xml"
_CONFIGURATION = """\
<component name="ProjectRunConfigurationManager">
  <configuration default="false" name="mmlint" type="PythonConfigurationType" factoryName="Python">
    <module name={module} />
    <option name="IS_MODULE_SDK" value="true" />
    <option name="WORKING_DIRECTORY" value="$PROJECT_DIR$" />
    <option name="MODULE_MODE" value="{as_module}" />
    <option name="SCRIPT_NAME" value={script} />
    <option name="PARAMETERS" value="{parameters}--format concise &quot;$FilePath$&quot;" />
    <option name="EMULATE_TERMINAL" value="false" />
    <method v="2" />
  </configuration>
</component>
"""


def add_run_configuration(text: str, project: Path, options: Sequence[str] = ()) -> str:
    """A file that is there already stays as the user has it.

    `options` name an interpreter without mmlint. PyCharm starts that one, which then hands over to mmlint's.
    """
    if not text.strip():
        words = ("check", Path(sys.executable).as_posix(), *options) if options else ()
        return _CONFIGURATION.format(
            module=quoteattr(_module_name(project)),
            as_module="false" if options else "true",
            script=quoteattr(Path(GUEST).as_posix() if options else "mmlint"),
            parameters="".join(f"&quot;{escape(word)}&quot; " for word in words),
        )
    try:
        expat.ParserCreate().Parse(text.encode("utf-8", "replace"), True)
    except expat.ExpatError as error:
        before = text.split("\n")[: error.lineno - 1]
        offset = sum(len(line) + 1 for line in before) + error.offset
        raise Malformed(f"invalid XML ({expat.ErrorString(error.code)})", offset) from None
    return text


def _module_name(project: Path) -> str:
    """The module decides the interpreter. PyCharm names it after the folder, and keeps the name if that changes."""
    modules = sorted(file.stem for file in project.glob(".idea/*.iml"))
    return modules[0] if modules and project.name not in modules else project.name
