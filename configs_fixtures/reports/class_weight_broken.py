# Copied the 19 class weights of Cityscapes to a dataset of three classes.
# expect: class-weight-length-mismatch
_base_ = '../_base_/mmseg0.py'

class_weight = [
    0.8373, 0.9180, 0.8660, 1.0345, 1.0166, 0.9969, 0.9754, 1.0489, 0.8786, 1.0023,
    0.9539, 0.9843, 1.1116, 0.9037, 1.0865, 1.0955, 1.0865, 1.1529, 1.0507,
]
model = dict(decode_head=dict(num_classes=3, loss_decode=dict(class_weight=class_weight)))
