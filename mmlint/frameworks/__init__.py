"""One adapter for each toolbox: a config and a catalog go in, an experiment comes out."""

from mmlint.frameworks.toolboxes import ADAPTERS, choose_adapter

__all__ = ["ADAPTERS", "choose_adapter"]
