"""The stream against `json` itself, with blocks so small that every token is split."""

import io
import json
from typing import Iterator
from unittest import mock

from hypothesis import given, seed, settings
from hypothesis import strategies as st

from mmlint.datasets.scanning import json_stream
from mmlint.datasets.scanning.files import UnreadableFile

SCALARS = st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False) | st.text('a"\\猫😀\n', max_size=30)
VALUES = st.recursive(SCALARS, lambda inner: st.lists(inner) | st.dictionaries(st.text("ab"), inner), max_leaves=12)


@seed(7)
@settings(deadline=None, database=None, max_examples=300)
@given(
    document=st.dictionaries(st.text("ab"), VALUES),
    style=st.sampled_from([{}, dict(indent=1, ensure_ascii=False)]),
    block=st.integers(1, 40),
    damage=st.tuples(st.integers(1, 3000), st.sampled_from(["", *',:]}"\n\\0-.e']), st.sampled_from([0, 1, 9999])),
)
def test_the_stream_gives_what_json_gives(document, style, block, damage):
    content = json.dumps(document, **style)
    at, inserted, removed = damage[0] % len(content) + 1, *damage[1:]
    content = content[:at] + inserted + content[at + removed :]
    try:
        expected = json.loads(content)
    except json.JSONDecodeError as error:
        # From 3.13, Python places this error at the comma instead of after it.
        expected = mock.ANY if "trailing comma" in error.msg else (error.lineno, error.colno)
    with mock.patch.object(json_stream, "BLOCK_BYTES", block):
        try:
            members = json_stream.JsonStream(io.BytesIO(content.encode())).members()
            found = {key: list(value) if isinstance(value, Iterator) else value for key, value in members}
        except UnreadableFile as error:
            found = error.at("").line, error.at("").column
    assert found == expected
