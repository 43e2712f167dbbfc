"""mmyolo."""

from __future__ import annotations

from dataclasses import replace

from mmlint.toolboxes.known.mmdet import MMDET_3

MMYOLO = replace(MMDET_3, name="mmyolo", title="mmyolo", packages=("mmyolo",), model_keys=(), builds_on="mmdet")
