"""An evaluator for the Python that configs are written in. It runs nothing; what it cannot follow becomes unknown."""
