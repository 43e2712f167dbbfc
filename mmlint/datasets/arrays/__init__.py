"""Pickles and .npy files, read as data."""
