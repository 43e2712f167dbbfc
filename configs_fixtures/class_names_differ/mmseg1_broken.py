# Listed the validation classes in another order.
_base_ = '../_base_/mmseg1.py'

metainfo = dict(classes=('background', 'car', 'road'))  # expect: class-names-differ (warning)
val_dataloader = dict(dataset=dict(metainfo=metainfo))
