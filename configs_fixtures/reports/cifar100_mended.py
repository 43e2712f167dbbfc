# Changed the dataset to CIFAR-100, and the head to a hundred classes.
# not trained: CIFAR is downloaded
_base_ = '../_base_/mmpretrain1.py'

model = dict(head=dict(num_classes=100))
cifar = dict(_delete_=True, type='CIFAR100', data_root='data/cifar100', pipeline=[dict(type='PackInputs')])
train_dataloader = dict(dataset=dict(cifar, split='train'))
val_dataloader = dict(dataset=dict(cifar, split='test'))
