"""A type or an argument is wrong."""
