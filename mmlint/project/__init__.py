"""Which script, plugins, toolbox source and environment a run has. All of it is read, and none of it run."""

from mmlint.project.project import Project
from mmlint.project.script import Script, find_script

__all__ = ["Project", "Script", "find_script"]
