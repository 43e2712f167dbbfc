# Named a rule of another linter.
_base_ = '../_base_/mmpretrain1.py'

load_from = None  # mmlint: ignore[line-too-long]  # expect: unknown-rule (warning)
