"""Tells the code of a published release from code that somebody has changed.

`essence` drops what cannot matter from a function, and `fingerprints` turns a file into its `members`.
`published` holds the members of all `releases`.
"""
