"""The `assert`s and `raise`s of constructors, tried on a config's values without running any source.

The indexer has `slicing` keep the statements that a check depends on, with `terms` for their expressions and `effects`
for all the rest. A `rehearsal` plays them on plain values, and `preconditions` remembers the verdicts.
"""
