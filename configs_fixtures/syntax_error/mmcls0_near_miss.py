# Wrote a comment in Chinese, and saved the file as UTF-8.
_base_ = '../_base_/mmcls0.py'

model = dict(head=dict(num_classes=4))  # 类别数
