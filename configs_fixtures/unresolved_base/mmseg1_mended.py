# A base that lies in the project needs no environment. Otherwise, pass `--python PATH`.
_base_ = '../_base_/mmseg1.py'
