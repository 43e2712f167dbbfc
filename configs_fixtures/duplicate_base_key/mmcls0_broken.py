# Added a second base that sets `log_level`, as the first does.
_base_ = ['../_base_/mmcls0.py', 'verbose.py']  # expect: duplicate-base-key
