# Set `crop_size`, which the base has put into the pipeline and the preprocessor already.
_base_ = '../_base_/mmseg1.py'

crop_size = (32, 32)  # expect: ineffective-override (warning)
