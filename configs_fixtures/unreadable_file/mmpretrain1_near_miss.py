# Has a PNG image whose name ends in ".jpg".
_base_ = '../_base_/mmpretrain1.py'

train_dataloader = dict(dataset=dict(data_root='unreadable_file/png_named_jpg'))
