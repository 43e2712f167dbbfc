"""The program that `--exec` and `--dry-run` start in the training interpreter.

mmlint need not be installed there: these modules import only one another, the standard library and the frameworks,
and keep to the syntax of Python 3.7. A job arrives as a JSON file, and answers leave as lines of JSON.
"""
