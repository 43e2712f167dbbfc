"""JSON that is safe to print: ASCII only, and with nothing that a CI runner would obey."""

from __future__ import annotations

import json


def json_text(document: object, indent: int | None) -> str:
    # GitHub obeys `##[` and Azure `##vso[` anywhere in a line of the log. A JSON reader gets the same strings.
    return json.dumps(document, indent=indent).replace("##", "#\\u0023") + "\n"
