# Saved the classes file with Windows line ends.
_base_ = '../_base_/mmpretrain1.py'

train_dataloader = dict(dataset=dict(classes='untidy_classes_file/windows.txt'))
