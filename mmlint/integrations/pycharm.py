"""A run configuration for PyCharm. Its Python console links `file.py:12`, which is how concise lines begin."""

from __future__ import annotations

from pathlib import Path
from xml.parsers import expat
from xml.sax.saxutils import quoteattr

from mmlint.integrations.project_file import Malformed

PATH = ".run/mmlint.run.xml"
_CONFIGURATION = """\
<component name="ProjectRunConfigurationManager">
  <configuration default="false" name="mmlint" type="PythonConfigurationType" factoryName="Python">
    <module name={module} />
    <option name="IS_MODULE_SDK" value="true" />
    <option name="WORKING_DIRECTORY" value="$PROJECT_DIR$" />
    <option name="MODULE_MODE" value="true" />
    <option name="SCRIPT_NAME" value="mmlint" />
    <option name="PARAMETERS" value="--format concise &quot;$FilePath$&quot;" />
    <option name="EMULATE_TERMINAL" value="false" />
    <method v="2" />
  </configuration>
</component>
"""


def add_run_configuration(text: str, project: Path) -> str:
    """A file that is there already stays as the user has it."""
    if not text.strip():
        return _CONFIGURATION.format(module=quoteattr(_module_name(project)))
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
