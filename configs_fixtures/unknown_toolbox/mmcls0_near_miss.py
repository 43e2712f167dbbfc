# A model of their own, whose parts show the toolbox.
_base_ = '../_base_/mmcls0.py'

custom_imports = dict(imports=['unknown_toolbox.slide_net'])
model = dict(type='SlideClassifier')
