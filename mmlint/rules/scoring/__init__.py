"""Validation and testing: what is scored, at which sizes, and who reads the results."""
