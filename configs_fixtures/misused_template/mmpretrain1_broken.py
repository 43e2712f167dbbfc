# Added to a template, which is a random string at that time.
_base_ = '../_base_/mmpretrain1.py'

experiment_name = {{_base_.default_scope}} + '_pets'  # expect: misused-template (warning)
