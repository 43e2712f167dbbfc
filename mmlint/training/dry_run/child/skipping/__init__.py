"""Running a model at full size without its heavy arithmetic, and counting its memory. These modules import torch.

A skipped operation returns tensors of the right shape and type whose values are invented. Whatever is computed from
them is invented too. All else, such as labels, anchors and their assignment, is computed as usual.
"""
