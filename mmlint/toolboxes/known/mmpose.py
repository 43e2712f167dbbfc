"""mmpose, which gets the general rules alone."""

from __future__ import annotations

from dataclasses import replace

from mmlint.toolboxes.generations import MMENGINE

MMPOSE_1 = replace(MMENGINE, name="mmpose-1", title="mmpose 1.x", packages=("mmpose",))
