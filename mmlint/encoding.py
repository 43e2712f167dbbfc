"""Naming the encoding of text that is not UTF-8."""

from __future__ import annotations

import codecs

# Given all encodings to choose from, the library takes a few Chinese class names for Big5 or Korean.
_NAMES = {"utf_16": "UTF-16", "utf_32": "UTF-32", "gb2312": "GBK", "cp1252": "cp1252"}
_LEAD_BYTES = 32


def likely_encoding(error: UnicodeDecodeError) -> str | None:
    """A guess from the bytes at which UTF-8 failed. Python's codecs know the name."""
    from charset_normalizer import from_bytes

    sample = error.object[max(0, error.start - _LEAD_BYTES) :]
    match = from_bytes(sample, cp_isolation=list(_NAMES), threshold=1.0).best()
    return None if match is None else _NAMES.get(match.encoding)


def readable(content: bytes) -> str:
    """For a file that is only shown, or is mmlint's own. `content` may end inside a character."""
    return content.decode(codec_of(content), "replace")


def codec_of(start: bytes) -> str:
    try:
        codecs.utf_8_decode(start)
    except UnicodeDecodeError as error:
        return likely_encoding(error) or "utf-8-sig"
    return "utf-8-sig"
