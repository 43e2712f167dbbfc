"""The `assert`s and `raise`s of constructors, tried on a config's values without running any source.

The indexer has `slicing` keep the statements that a check may depend on, and the `effects` of all the rest.
A `construction` follows those steps with plain values, and `preconditions` remembers the verdicts.
"""
