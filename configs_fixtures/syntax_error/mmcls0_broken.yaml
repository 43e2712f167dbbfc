# Left a brace open.
_base_: ../_base_/mmcls0.py
model: {head: {num_classes: 4}  # expect: syntax-error
