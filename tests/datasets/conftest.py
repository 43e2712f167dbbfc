from __future__ import annotations

import io
import os

import pytest
from PIL import Image

from mmlint.cache import Cache
from mmlint.datasets.scanner import Scanner


@pytest.fixture
def scanner():
    return Scanner(Cache())


@pytest.fixture
def write(tmp_path):
    """Write a file that is old enough to be cached, and give its path."""

    def write_file(name, content=b"x"):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        os.utime(path, (1e9, 1e9))
        return str(path)

    return write_file


@pytest.fixture(scope="session")
def encode():
    """The bytes of a picture; by default a noisy one of 64x40."""

    def encode_picture(picture_format, picture=None, **options):
        noise = bytes(value * value * 7 % 251 for value in range(64 * 40 * 3))
        output = io.BytesIO()
        (picture or Image.frombytes("RGB", (64, 40), noise)).save(output, picture_format, **options)
        return output.getvalue()

    return encode_picture
