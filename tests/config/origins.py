"""Prints what stands at the places of some values and keys. Needs no package, so that any Python can run it."""

import json
import os

from mmlint.config import Loader

FILES = {
    "base.py": "n = 3\nmodel = dict(head=dict(n=n, 名='猫', after=1), kept=[4, 5])\n",
    "config.py": """\
_base_ = 'base.py'
wide = dict(a='猫🐈é', b=22)
templated = dict(a='{{fileDirname}}', b={{_base_.n}}, 猫={{ _base_.n }}, c=33)
model = dict(
    head=dict(after
        =
        44))
sums = [1 + 2, {'key': -5}]
""".replace("\n", "\r\n"),
    "config.json": '{"猫": "é", "a":\n  [1, {"b": 2.50}]}',
}
# The file that is loaded, a key, and the text at the places of its value and of its name.
EXPECTED = [
    ["config.py", ["wide", "b"], "22", "b"],
    ["config.py", ["templated", "a"], "'{{fileDirname}}'", "a"],
    ["config.py", ["templated", "b"], "3", "b"],
    ["config.py", ["templated", "猫"], "3", "猫"],
    ["config.py", ["templated", "c"], "33", "c"],
    ["config.py", ["model", "head", "n"], "3", "n"],
    ["config.py", ["model", "head", "名"], "'猫'", "名"],
    ["config.py", ["model", "head", "after"], "44", "after"],
    ["config.py", ["model", "kept", 1], "5", "5"],
    ["config.py", ["sums", 0], "1 + 2", "1 + 2"],
    ["config.py", ["sums", 1, "key"], "-5", "'key'"],
    ["config.json", ["a", 1, "b"], "2.50", '"b"'],
]


def text_at(span):
    return FILES[os.path.basename(span.path)].splitlines()[span.line - 1][span.column - 1 : span.end_column - 1]


def found(generation):
    loader = Loader(".", buffers={os.path.abspath(name): text for name, text in FILES.items()})
    nodes = [(name, key, loader.load(name, generation).root.follow(key)) for name, key, *_ in EXPECTED]
    return [[name, key, text_at(node.span), text_at(node.key_place().span)] for name, key, node in nodes]


if __name__ == "__main__":
    print(json.dumps([found(1), found(2)]))
