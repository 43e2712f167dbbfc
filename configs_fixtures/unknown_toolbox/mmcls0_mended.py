# A stock model shows the toolbox. Otherwise, pass `--framework NAME` or `--script PATH`.
_base_ = '../_base_/mmcls0.py'

model = dict(type='ImageClassifier')
