"""Claims about the classes disagree."""
