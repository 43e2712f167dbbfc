# Added a second base whose keys the first does not have.
_base_ = ['../_base_/mmcls0.py', 'named.py']
