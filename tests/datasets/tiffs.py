"""TIFF files of kinds that Pillow cannot write."""

import struct
import zlib

import numpy as np

ZSTD = 50000


def tiff(dtype="uint8", bands=3, rgb=None, compression=1, order="<", size=(48, 32)):
    """Two strips, after the directory. The pixels are compressed only for Deflate, which is 8."""
    width, height = size
    pixels = (np.arange(width * height * bands) % 3).astype(np.dtype(dtype).newbyteorder(order)).tobytes()
    halves = pixels[: len(pixels) // 2], pixels[len(pixels) // 2 :]
    strips = [zlib.compress(half) if compression == 8 else half for half in halves]
    rgb = bands > 2 if rgb is None else rgb
    start = 1024
    tags = {
        256: [width],
        257: [height],
        258: [np.dtype(dtype).itemsize * 8] * bands,
        259: [compression],
        262: [2 if rgb else 1],
        273: [start, start + len(strips[0])],
        277: [bands],
        278: [height // 2],
        279: list(map(len, strips)),
        338: [0] * (bands - (3 if rgb else 1)),
        339: ["uif".index(np.dtype(dtype).kind) + 1] * bands,
    }
    tags = {tag: values for tag, values in tags.items() if values}
    table, extra = struct.pack(order + "H", len(tags)), b""
    for tag, values in tags.items():
        kind, code = (4, "I") if tag in (273, 279) else (3, "H")
        field = struct.pack(f"{order}{len(values)}{code}", *values)
        if len(field) > 4:
            field, extra = struct.pack(order + "I", 512 + len(extra)), extra + field
        table += struct.pack(order + "HHI4s", tag, kind, len(values), field)
    head = (b"II*\0" if order == "<" else b"MM\0*") + struct.pack(order + "I", 8) + table
    return head.ljust(512, b"\0") + extra.ljust(start - 512, b"\0") + b"".join(strips)
