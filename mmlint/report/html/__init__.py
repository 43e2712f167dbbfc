"""One self-contained page: no scripts, and nothing loaded from elsewhere."""

from mmlint.report.html.page import render

__all__ = ["render"]
