# Copied a config, and made it inherit from its own name.
_base_ = 'mmcls0_broken.py'  # expect: base-cycle
