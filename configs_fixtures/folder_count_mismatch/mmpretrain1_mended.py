# Named a class for each folder.
_base_ = '../_base_/mmpretrain1.py'

classes = ['bird', 'cat', 'dog', 'fish']
train_dataloader = dict(dataset=dict(classes=classes))
val_dataloader = dict(dataset=dict(classes=classes))
