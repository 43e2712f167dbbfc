# Named the classes at the top, where the base's datasets have the same ones already.
_base_ = '../_base_/mmdet2.py'

classes = ('apple', 'banana', 'cherry')
