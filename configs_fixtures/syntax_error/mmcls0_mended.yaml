# Closed the brace.
_base_: ../_base_/mmcls0.py
model: {head: {num_classes: 4}}
