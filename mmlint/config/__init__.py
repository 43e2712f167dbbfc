"""Text to merged values with origins, in three dialects: mmcv, mmengine and pure Python. Nothing is run."""

from mmlint.config.bases import BaseFinder
from mmlint.config.loader import Config, Loader
from mmlint.config.node import Node
from mmlint.config.values import Symbol, Unknown

__all__ = ["BaseFinder", "Config", "Loader", "Node", "Symbol", "Unknown"]
