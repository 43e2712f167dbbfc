# Left a blank line at the end of the classes file.
_base_ = '../_base_/mmpretrain1.py'

train_dataloader = dict(dataset=dict(classes='untidy_classes_file/blank_end.txt'))  # expect: untidy-classes-file
