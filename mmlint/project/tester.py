"""Finding the script that tests a checkpoint."""

from __future__ import annotations

import os

from mmlint.project.script import is_training_script


def tester_beside(script: str | None) -> str | None:
    """The test.py beside a training script; failing that, the training script stands in for what is imported."""
    beside = script and os.path.join(os.path.dirname(script), "test.py")
    return beside if beside and is_training_script(beside) else script
