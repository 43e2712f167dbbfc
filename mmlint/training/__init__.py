"""What runs inside a training process: the only layer that touches torch, mmcv or mmengine."""
