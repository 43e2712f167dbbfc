# Broke one long name into two strings.
_base_ = '../_base_/mmpretrain1.py'

classes = ['bird', 'cat', 'dog', 'fish, also in '
           'an aquarium']
train_dataloader = dict(dataset=dict(classes=classes))
val_dataloader = dict(dataset=dict(classes=classes))
