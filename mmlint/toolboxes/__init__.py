"""All that mmlint is told about the frameworks, and the reading of a config in that light.

`known` has a record for each toolbox, `behaviour` has records for their classes, and `reading` applies both.
"""

from mmlint.toolboxes.choice import choose_toolbox, named_toolbox
from mmlint.toolboxes.known import all_toolboxes
from mmlint.toolboxes.record import Subject, Toolbox
from mmlint.toolboxes.scripts import Invocation

__all__ = ["Invocation", "Subject", "Toolbox", "all_toolboxes", "choose_toolbox", "named_toolbox"]
