"""From a training's log to the cause of its crash. Nothing in a log is run."""

from mmlint.explain.explanation import Explanation, explain
from mmlint.explain.reading import Log, read_log

__all__ = ["Explanation", "Log", "explain", "read_log"]
