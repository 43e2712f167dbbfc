"""Registered classes, their constructors and their class lists, read from source and never imported.

`indexer` turns a file into an `Outline`. A `Package` serves outlines from a snapshot or from the user's files,
the `Library` follows names across packages, and a `Catalog` looks types up as the registries would.
"""

from mmlint.catalog.catalog import Catalog, Catalogs
from mmlint.catalog.checks.rejection import Rejection
from mmlint.catalog.classes import Change, ClassInfo
from mmlint.catalog.constants import UNKNOWN, Argument, Constant
from mmlint.catalog.environment import Environment
from mmlint.catalog.imports import MissingImport
from mmlint.catalog.interpreter import InterpreterError
from mmlint.catalog.signature import Parameter, Signature
from mmlint.catalog.snapshot import toolboxes_defining

__all__ = [
    "UNKNOWN",
    "Argument",
    "Catalog",
    "Catalogs",
    "Change",
    "ClassInfo",
    "Constant",
    "Environment",
    "InterpreterError",
    "MissingImport",
    "Parameter",
    "Rejection",
    "Signature",
    "toolboxes_defining",
]
