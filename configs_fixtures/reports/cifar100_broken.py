# Changed the dataset to CIFAR-100, and left the head at ten classes.
# expect: head-num-classes
# not trained: CIFAR is downloaded
_base_ = '../_base_/mmpretrain1.py'

model = dict(head=dict(num_classes=10))
cifar = dict(_delete_=True, type='CIFAR100', data_root='data/cifar100', pipeline=[dict(type='PackInputs')])
train_dataloader = dict(dataset=dict(cifar, split='train'))
val_dataloader = dict(dataset=dict(cifar, split='test'))
