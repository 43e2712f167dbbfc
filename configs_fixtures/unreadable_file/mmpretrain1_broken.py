# Saved the classes file in GBK.
_base_ = '../_base_/mmpretrain1.py'

train_dataloader = dict(dataset=dict(classes='unreadable_file/classes_gbk.txt'))  # expect: unreadable-file
