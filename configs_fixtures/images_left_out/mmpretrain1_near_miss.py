# Has a text file beside the class folders.
_base_ = '../_base_/mmpretrain1.py'

train_dataloader = dict(dataset=dict(data_root='stray_class_folder/with_readme'))
