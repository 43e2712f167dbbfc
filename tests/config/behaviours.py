"""Small configs for each behaviour of the real loaders, which alone say what the outcome must be."""

BASE = """\
n = 3
root = 'data/'
nothing = None
pipeline = [dict(type='Load'), dict(type='Flip', p=0.5)]
pair = (dict(a=1), 2)
model = dict(type='Net', head=dict(type='Head', n=n, loss=dict(type='CE', w=1.0)), neck=None)
loader = dict(dataset=dict(pipeline=pipeline))
"""
READ_BASE = "from mmengine.config import read_base\nwith read_base():\n"
PACKAGE_BASE = "_base_ = 'mmdet::_base_/models/retinanet_r50_fpn.py'\n"


def child(text):
    return {"config.py": f"_base_ = 'base.py'\n{text}\n", "base.py": BASE}


def bases(line, **texts):
    return {"config.py": line, **{f"{name}.py": text for name, text in {"a": "a = 1", "b": "b = 2", **texts}.items()}}


def pure(text, **others):
    files = {f"{name}.py": content for name, content in others.items()}
    return {"config.py": f"{READ_BASE}    from .base import *\n{text}\n", "base.py": BASE, **files}


MERGING = {
    "dicts merge and keep their order": child("model = dict(z=1, head=dict(loss=dict(w=2), n=5))\nfirst = 0"),
    "all else replaces": child("pipeline = [1]\npair = (3,)\nn = None\nmodel = 4"),
    "dict over None": child("model = dict(neck=dict(a=1))"),
    "dict over a number": child("n = dict(a=1)"),
    "dict over a list": child("pipeline = {'0': dict(a=1)}"),
    "delete": child("model = dict(head=dict(_delete_=True, a=1), neck=dict(_delete_=True))\nn = dict(_delete_=1)"),
    "delete under a new key": child("model = dict(new=dict(_delete_=True, a=1))\nnew = dict(_delete_=True)"),
    "delete in a replaced dict": child("model = dict(_delete_=True, head=dict(_delete_=True, a=1))"),
    "delete in a list": child("pipeline = [dict(_delete_=True)]"),
    "delete false": child("model = dict(head=dict(_delete_=False, a=1))"),
    "delete used twice": child("d = dict(_delete_=True, a=1)\nmodel = dict(head=d, neck=d)"),
    "delete at the top": child("_delete_ = True"),
    "base names are hidden": child("m = n"),
    "redefining changes nothing built": child("n = 9\npipeline = []"),
    "aliases part after a file": {
        "config.py": "_base_ = 'base.py'\ntest = dict(a=3)",
        "base.py": "val = dict(a=1)\ntest = val\ntest['b'] = 2",
    },
    "integer keys merge": {"config.py": "_base_ = 'b.py'\nd = {1: {2: 3}}", "b.py": "d = {1: {4: 5}}"},
}
BASES = {
    "two bases": bases("_base_ = ['b.py', 'a.py']"),
    "no bases": "_base_ = []\na = 1",
    "shared name": bases("_base_ = ['a.py', 'b.py']", b="a = 1"),
    "shared scratch name": bases("_base_ = ['a.py', 'b.py']", a="for i in [1]: a = i", b="for i in [1]: b = i"),
    "shared module": bases("_base_ = ['a.py', 'b.py']", a="_base_ = []\nimport os", b="_base_ = []\nimport os"),
    "diamond": bases("_base_ = ['b.py', 'c.py']", b="_base_ = 'a.py'", c="_base_ = 'a.py'"),
    "cycle": bases("_base_ = 'a.py'", a="_base_ = 'config.py'"),
    "missing": "_base_ = 'absent.py'",
    "without extension": bases("_base_ = 'a'"),
    "other extension": {"config.py": "_base_ = 'a.txt'", "a.txt": "a = 1"},
    "tuple": bases("_base_ = ('a.py', 'b.py')"),
    "relative to the file": {"x/config.py": "_base_ = '../y/a.py'", "y/a.py": "_base_ = 'b.py'", "y/b.py": "b = 1"},
    "given twice": bases("_base_ = 'a.py'\n_base_ = 'b.py'"),
    "from a variable": bases("name = 'a.py'\n_base_ = name"),
    "computed": bases("_base_ = [name + '.py' for name in 'ab']"),
    "under if": bases("if True:\n    _base_ = 'a.py'\n    c = 3"),
    "annotated": bases("_base_: str = 'a.py'"),
    "extended": bases("_base_ = ['a.py']\n_base_ += ['b.py']"),
    "package": PACKAGE_BASE + "model = dict(type='Other', neck=dict(num_outs=4))",
    "package value": PACKAGE_BASE + "whole = _base_.model\npart = _base_.model.neck",
    "package without extension": "_base_ = 'mmdet::_base_/default_runtime'",
    "unknown package": "_base_ = 'mine::a.py'",
}
NAMES = {
    "dropped": "_base_ = []\nimport os\n__x = 1\n_y = 2\ndef f(): pass\ng = lambda: 1\nh = f\nfor i in range(2): pass",
    "import rebound": "_base_ = []\nimport os\nos = 'linux'",
    "deprecation": "_deprecation_ = dict(expected='x.py')\na = 1",
    **{f"reserved {name}": f"{name} = 1" for name in ("filename", "text", "pretty_text", "env_variables")},
    "kinds of value": "a = (1,), {1, 2}, range(3), b'x', float('inf'), {1: 2}, None, -0.0",
    "repeated keyword": "a = dict(b=1, b=2)",
    "repeated key": "a = {'b': 1, 'c': 2, 'b': 3}",
    "break outside a loop": "a = 1\nbreak",
    "a starred target alone": "*a = [1]",
    "empty": "",
    "formats": "n = 3\na = f'{n:03d}{n!r:>4}', '{}-{x}'.format(1, x=2), '%s_%.2f' % ('a', 1), '/'.join('ab'.upper())",
    "loops": "a = {k: v for k, v in zip('ab', range(2))}\nb = [i * j for i, j in enumerate([4, 5], 1) if j > 4]",
    "unpacking": "a, *b = range(4)\nc = dict(**{'x': [*b, a]}, y=a if b else None)",
    "library": "_base_ = []\nimport copy, os.path as p\na = [[p.join('x', 'y')]]\nc = copy.deepcopy(a)\na[0].pop()",
}
TEMPLATES = {
    "file": "a = '{{fileDirname}} {{ fileBasename }} {{fileBasenameNoExtension}} {{fileExtname}}'",
    "file of a base": bases("_base_ = 'a.py'", a="a = '{{fileBasename}}'"),
    "whole value": child("a = {{_base_.model.head}}\nb = [{{ _base_.n }}, ({{_base_.root}},)]"),
    "not the override": child("n = 4\na = {{_base_.n}}"),
    "merged into the base": child("model = dict(head={{_base_.model.head.loss}})"),
    "indexed": child("a = {{_base_.pipeline[0]}}"),
    "naming nothing": child("a = {{_base_.absent}}"),
    "environment default": "a = '{{$MMLINT_UNSET:x/y}}'\nb = {{'$MMLINT_UNSET:80'}}\nc = 1",
    "environment set": "a = '{{$PATH:x}}'",
    "environment without quotes": "a = {{$MMLINT_UNSET:80}}",
    "environment default with a plus": "a = '{{$MMLINT_UNSET:a+b}}'",
}
LIVE_BASES = {
    "read": child("a = _base_.model.head.n + 1\nb = _base_['pipeline'][1].p"),
    "assign": child("_base_.model.head.n = 7\na = {{_base_.model.head.n}}"),
    "assign through a variable": child("head = _base_.model.head\nhead.n = 7\nhead['m'] = 8"),
    "other copies stay": child("_base_.pipeline[1].p = 1\n_base_.pipeline.append(dict(type='Pack'))"),
    "delete": child("del _base_.model.head.loss\n_base_.pop('n')"),
    "assignment copies": child("d = dict(a=[1])\n_base_.model.new = d\nd['a'].append(2)"),
    "update": child("_base_.model.update(head=dict(loss=dict(_delete_=True, w=3)))"),
    "merge": child("_base_.model.merge(dict(head=dict(loss=dict(_delete_=True, w=3)), neck=dict(a=1)))"),
    "pop of a missing key": child("a = _base_.model.pop('absent')"),
    "copy shares nested dicts": child("a = _base_.model.copy()\na.head.n = 5\na.type = 'Other'"),
    "items are lists": child("a = _base_.model.head.loss.items()\nb = _base_.model.head.loss.values()"),
    "missing attribute": child("a = _base_.absent"),
    "own dicts are plain": child("a = dict(b=1)\nc = a.b"),
}
PURE_PYTHON = {
    "star": pure("m = n + 1"),
    "assignment replaces": pure("model = dict(a=1)"),
    "attributes and update": pure("model.head.n = 9\nmodel.update(head=dict(loss=dict(w=2)))"),
    "merge": pure("model.merge(dict(head=dict(_delete_=True, a=1)))"),
    "aliases are broken": pure("pipeline[0].type = 'Other'"),
    "later bases win": pure("    from .other import *", other="n = 4"),
    "named imports": pure("    from .other import a, b as c", other="a = 1\nb = 2\nd = 3"),
    "missing name": pure("    from .other import absent", other="a = 1"),
    "missing base": pure("    from .absent import *"),
    "symbols": pure("from nowhere.models import Net\nimport far.away\nmodel.type = Net\nother = dict(type=far.away.X)"),
    "merging symbols": pure("from nowhere import Net\nmodel.merge(dict(type=Net))\nmodel.update(type=dict(a=1))"),
    "calling a symbol": pure("from nowhere import make\na = make()"),
    "templates stay": pure("a = '{{fileBasename}} {{$PATH:x}}'"),
    "own path": pure("a = __file__"),
    "inherits a classic config": pure("    from .other import *", other="_base_ = 'base.py'"),
    "inherited by a classic config": {"top.py": "_base_ = 'config.py'", **pure("")},
    "import above the base line": bases("import numpy\n_base_ = 'a.py'"),
    "import below the base line": bases("_base_ = 'a.py'\nimport numpy"),
    "other with": "with open(__file__) as f:\n    a = 1",
}
ENCODINGS = {
    "byte order mark": "\ufeffa = 1",
    "GBK": "# coding: gbk\na = '苹果'".encode("gbk"),
    "UTF-16": "a = 1".encode("utf-16"),
    "UTF-8": "a = '猫'\n名 = 2",
    "CRLF": "a = '''x\r\ny'''\r\nb = 2\r\n",
    "CR": "a = 1\rb = 2\r",
}
DOCUMENTS = {
    "JSON": {"c.json": '{"_base_": "base.py", "model": {"head": {"n": 1e-3}}, "a": [NaN, "\\u732b"]}', "base.py": BASE},
    "JSON base": {"config.py": "_base_ = 'b.json'\na = dict(c=2)", "b.json": '{"a": {"b": null}}'},
    "JSON template": {"c.json": '{"_base_": ["base.py"], "a": {{_base_.model.head}}}', "base.py": BASE},
    "JSON list": {"c.json": "[1]"},
    "JSON trailing comma": {"c.json": '{"a": 1,}'},
    "JSON byte order mark": {"c.json": '\ufeff{"a": 1}'},
    "JSON empty": {"c.json": ""},
    "YAML": {"c.yml": "_base_: [base.py]\nmodel:\n  head: {_delete_: true, n: 1}", "base.py": BASE},
    "YAML scalars": {"c.yaml": "a: [1e-3, 1.0e-3, no, ~, 010, 1:30, 2020-01-02, '1', .inf]"},
    "YAML anchors": {"c.yaml": "a: &a {x: 1, y: 2}\nb: &b {y: 3, z: 4}\nc: {w: 0, <<: [*a, *b], x: 5}\nd: *a"},
    "YAML tuple": {"c.yaml": "a: !!python/tuple [1, 2]"},
    "YAML unknown tag": {"c.yaml": "a: !mine [1, 2]"},
    "YAML tab after the colon": {"c.yaml": "a:\t1\t# one\n"},
    "YAML tab indent": {"c.yaml": "a:\n\tb: 1\n"},
    "YAML byte order mark": {"c.yaml": "\ufeffa: 1"},
    "YAML two documents": {"c.yaml": "a: 1\n---\nb: 2"},
    "YAML empty": {"c.yaml": ""},
    "extension in capitals": {"c.YAML": "a: 1"},
}
_GROUPS = dict(
    merging=MERGING,
    bases=BASES,
    names=NAMES,
    templates=TEMPLATES,
    live=LIVE_BASES,
    encodings=ENCODINGS,
    documents=DOCUMENTS,
)
CLASSIC = {f"{group}: {name}": files for group, cases in _GROUPS.items() for name, files in cases.items()}

PARTLY_KNOWN = {
    "template in a sum": child("a = {{_base_.root}} + 'x'"),
    "template without a base": "a = {{_base_.n}}",
    "generator": "a = dict(b=(i for i in [1]))",
    "view": "a = dict(b=1).keys()",
    "view that is deleted": "a = dict(b=1).keys()\nc = len(a)\ndel a",
    "zip": "a = zip([1], [2])",
    "own path": "a = __file__",
    "YAML set": {"c.yaml": "a: !!set {x, y}"},
}

OPTIONS = [
    *(
        f"a={text}"
        for text in "1 007 1_0 -2.5 1e-3 nan TRUE false None none '1' \"x\" a,b a, (1) () [] dict(a=1)".split()
    ),
    *(f"a={text}" for text in ("", "x y", "b=c", "[(1,2),[a, b]]", "[1", "[1,(2]", "(1),(2)")),
    *"a new.deep.key=1 n=9 model.head.n=9 model.head=1 model.neck.a=1 n.a=1 pair.0.a=2 pipeline.1.p=1".split(),
    *"pipeline.1=5 pipeline.-1.p=1 pipeline.2.p=1 pipeline.x=1".split(),
    *"pipeline.0._delete_=True model.head._delete_=True".split(),
]
