"""A linter for OpenMMLab training configs. The names in `__all__` are the whole public interface."""

from __future__ import annotations

import importlib

__version__ = "0.1.0"

TYPE_CHECKING = False  # as in `typing`, which is slow to import
if TYPE_CHECKING:
    from typing import Any

    from mmlint.api import check, load
    from mmlint.config import Unknown
    from mmlint.engine import Result, UsageError
    from mmlint.findings import Finding, Severity
    from mmlint.training.prehook.preflight import preflight

__all__ = ["Finding", "Result", "Severity", "Unknown", "UsageError", "check", "load", "preflight"]

# Imported on first use: a config that names mmlint is also loaded for inference, which should not pay for it.
_HOMES = {
    "check": "api",
    "load": "api",
    "Unknown": "config",
    "Result": "engine",
    "UsageError": "engine",
    "Finding": "findings",
    "Severity": "findings",
    "preflight": "training.prehook.preflight",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'mmlint' has no attribute {name!r}")
    return getattr(importlib.import_module(f"mmlint.{_HOMES[name]}"), name)
