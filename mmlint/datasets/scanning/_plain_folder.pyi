def packed_names(path: str, /) -> tuple[int, str] | None:
    """The number of files, and their sorted names with NUL between them."""
