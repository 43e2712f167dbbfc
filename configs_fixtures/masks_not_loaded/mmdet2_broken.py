# Asked for the mask metric of a model that predicts boxes.
_base_ = '../_base_/mmdet2.py'

evaluation = dict(metric=['bbox', 'segm'])  # expect: masks-not-loaded
