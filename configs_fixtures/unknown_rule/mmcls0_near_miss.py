# Wrote what looks like such a comment inside a string.
_base_ = '../_base_/mmcls0.py'

advice = '# mmlint: ignore[name-of-the-rule]'
