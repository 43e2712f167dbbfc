# Has `__MACOSX` among the folders of an unnamed validation set, whose labels all move up.
_base_ = '../_base_/mmpretrain1.py'

val_dataloader = dict(dataset=dict(
    data_root='stray_class_folder/unzipped_val',
    data_prefix='val', classes=None))  # expect: stray-class-folder (warning)
