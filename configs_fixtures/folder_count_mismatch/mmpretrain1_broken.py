# Named a fifth class that has no folder.
_base_ = '../_base_/mmpretrain1.py'

classes = ['bird', 'cat', 'dog', 'fish', 'rabbit']  # expect: folder-count-mismatch
train_dataloader = dict(dataset=dict(classes=classes))
val_dataloader = dict(dataset=dict(classes=classes))
