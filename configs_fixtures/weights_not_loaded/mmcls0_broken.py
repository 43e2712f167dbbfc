# The weights lie under `model`, where the loader does not look.
_base_ = '../_base_/mmcls0.py'

load_from = 'weights_not_loaded/nested.pth'  # expect: weights-not-loaded (warning)
