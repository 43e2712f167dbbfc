# Wrote one plain name on each line of the classes file.
_base_ = '../_base_/mmpretrain1.py'

train_dataloader = dict(dataset=dict(classes='data/pets/meta/classes.txt'))
