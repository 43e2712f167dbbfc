def packed_size(path: str, /) -> int:
    """`width << 16 | height`, or 0 unless the file is a whole JPEG without EXIF data."""
