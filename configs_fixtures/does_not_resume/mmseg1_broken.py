# mmseg's script overwrites this setting.
_base_ = '../_base_/mmseg1.py'

resume = True  # expect: does-not-resume (warning)
