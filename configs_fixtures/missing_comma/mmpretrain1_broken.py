# Forgot the comma between two names.
_base_ = '../_base_/mmpretrain1.py'

classes = ['bird', 'cat' 'dog', 'fish']  # expect: missing-comma
train_dataloader = dict(dataset=dict(classes=classes))
val_dataloader = dict(dataset=dict(classes=classes))
