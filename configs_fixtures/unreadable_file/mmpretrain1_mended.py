# Saved the classes file in UTF-8.
_base_ = '../_base_/mmpretrain1.py'

train_dataloader = dict(dataset=dict(classes='data/pets/meta/classes.txt'))
