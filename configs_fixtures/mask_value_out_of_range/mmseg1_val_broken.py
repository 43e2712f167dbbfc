# Has the value 7 in a validation mask, which the metric leaves out.
_base_ = '../_base_/mmseg1.py'

val_dataloader = dict(
    dataset=dict(data_root='mask_value_out_of_range/stray_val'))  # expect: mask-value-out-of-range (warning)
