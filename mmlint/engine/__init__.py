"""From a request to a result: settings, discovery, rules, suppression and order."""

from mmlint.engine.linter import Linter
from mmlint.engine.result import Checked, Failure, Result
from mmlint.engine.settings import Settings, UsageError

__all__ = ["Checked", "Failure", "Linter", "Result", "Settings", "UsageError"]
