def histogram(lines: bytearray, width: int, depth: int, /) -> dict[int, int]:
    """Samples by value, in ascending order. Unfilters `lines` in place, and raises ValueError if they are unsound."""
