"""Class folders, label lists and JSON label files."""
