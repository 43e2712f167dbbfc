"""Seeded fuzzing of the evaluator against Python, of JSON and YAML against their libraries, and of overrides."""

import json
import os
import random
import re
import warnings

import yaml
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from mmlint.config.options import parse_option_value
from mmlint.config.problems import LoadProblem
from tests.config.behaviours import BASE
from tests.config.comparing import errors_of, false_claim, first_difference, read_text

SCALE = int(os.environ.get("MMLINT_FUZZ_SCALE", "1"))
seeded = settings(
    max_examples=100 * SCALE, derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)

START = "n = 2\ns = 'a,b'\nl = [1, 2, 3]\nd = dict(a=[0], b=dict(c=1))\nm = [l, d]\nu = hash(1)\n"
# N, S, L and D stand for a number, a string, a list and a dict, X for any of them, and U for what mmlint cannot know.
FORMS = {
    "N": "n;0;1;2;-1;True;U;(N + N);(N - N);(N * 2);(N // N);(N % N);len(L);len(D);sum(L);max(L);min(N, N);l[N];"
    "int(N / 2);abs(N);(N < N <= N);(X == X);(X in L);(S in D);(not X);(N if X else N);L.count(X);S.find(S);"
    "any(i for i in L);isinstance(X, list);(X is None);round(N / 3)",
    "S": "s;'a';'b';'';(S + S);str(X);f'{X}';f'{N:03d}{S!r}';S.upper();S[N:];S.join(S);'{}-{}'.format(X, N);"
    "('%s' % X);S.replace(S, S);S.strip(S);repr(X)",
    "L": "l;m;d['a'];[];[X];[X, *L];(L + L);(L * 2);L[N:N];L[::-1];list(D);list(range(N));sorted(L);S.split(',');"
    "[X for i in L];[i for i in L if N];list(zip(L, L));list(enumerate(L, N));list(D.values());list(D.items());"
    "L.copy();(L if X else L);list(reversed(L));sum([L, L], []);(L or L)",
    "D": "d;d['b'];m[1];{};dict(a=X);{S: X};{**D, 'c': X};dict(D, b=X);D.copy();{k: X for k in D};dict(zip(S, L));"
    "(D if X else D)",
    "X": "N;S;L;D;None;(X,);L[N];D.get(S);D.get(S, X);L.pop();D.pop(S, X);D.setdefault(S, X);(X and X);{N}",
    "U": "u;hash(N);(lambda: N)()",
}
STATEMENTS = (
    "n = N;s = S;l = L;d = D;m = L;x = X;x = y = X;n, x = N, X;x, *l = L;n += N;l += L;s += S;L.append(X);L.extend(L);"
    "L.insert(N, X);L.remove(X);L.sort();L.reverse();L.clear();D.update(D);D.update(a=X);D[S] = X;L[N] = X;"
    "L[N:] = L;del D[S];del L[N];d['a'] += L;if X:\n    T;if U:\n    T\nelse:\n    T;for i in list(L):\n    T;"
    "for i in range(3):\n    T\n    if N:\n        break;try:\n    T\nexcept Exception:\n    T;"
    "def f(l):\n    T\n    return X\nx = f(L)"
).split(";")


def expand(rng, form, depth):
    """Replace each lone capital letter by a form of its kind, by one of the simplest when deep."""

    def choose(match):
        if match[0] == "T":
            return expand(rng, rng.choice([text for text in STATEMENTS if "\n" not in text]), depth)
        forms = FORMS[match[0]].split(";")
        return expand(
            rng, rng.choice(forms if rng.random() < depth / 3 else forms[: 4 - (match[0] == "U") * 3]), depth - 1
        )

    return re.sub(r"\b[NSLDXUT]\b", choose, form)


def run(text):
    names = {}
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        try:
            exec(text, names)
        except Exception:
            return None
    return {name: value for name, value in names.items() if name[0] != "_" and not callable(value)}


@seeded
@given(st.integers(0, 2**32))
def test_what_the_evaluator_claims_is_what_python_computes(seed):
    rng, text = random.Random(seed), START
    for _ in range(8):
        longer = f"{text}{expand(rng, rng.choice(STATEMENTS), 3)}\n"
        real, config = run(longer), read_text(longer, 1)
        holds_itself = any("contains itself" in problem.message for problem in config.problems)
        if real is not None and not holds_itself:
            assert (config.problems, false_claim(real, config.root)) == ((), None), longer
            text = longer


scalars = st.none() | st.booleans() | st.integers() | st.floats() | st.text(st.characters(codec="utf-8"), max_size=5)
documents = st.dictionaries(
    st.text("ab猫 :#", max_size=3),
    st.recursive(
        scalars,
        lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=2), inner, max_size=3),
        max_leaves=6,
    ),
    max_size=3,
)
pieces = [*"{}[],:\"'#&*!|>-?\n\t a1\\\0猫\u2028", ": ", "\n  ", "<<", "&a ", "*a", "!!int ", "!!map ", "null", "0x_"]
noise = st.lists(st.sampled_from(pieces), max_size=12).map("".join)


@seeded
@given(documents, st.sampled_from([None, 0, 2]), st.booleans())
def test_documents_read_as_their_libraries_read_them(data, indent, flag):
    text = json.dumps(data, indent=indent, ensure_ascii=flag)
    assert first_difference(json.loads(text), read_text(text, name="c.json").to_dict()) is None
    text = yaml.safe_dump(data, default_flow_style=flag)
    assert first_difference(yaml.safe_load(text), read_text(text, name="c.yaml").to_dict()) is None


@seeded
@given(noise)
def test_noise_is_read_or_gives_a_problem_inside_the_file(text):
    for name, whole in {"c.json": f'{{"a": {text}}}', "c.yaml": f"a: {text}", "c.py": f"a = {text}"}.items():
        config = read_text(whole, name=name)
        assert config.problems or not config.root["a"].absent
        assert all(1 <= problem.at.span.line <= whole.count("\n") + 1 for problem in config.problems)


option_values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text("xyz/_", min_size=1),
    lambda inner: st.lists(inner, max_size=3) | st.tuples(inner, inner),
    max_leaves=6,
)


@seeded
@given(option_values)
def test_an_override_gives_back_the_value_that_was_written(value):
    assert first_difference(value, parse_option_value(repr(value))) is None


option_pieces = [*"=.,[]()'\" -01²", "model", "pipeline", "pair", "nothing", "_delete_"]


@seeded
@given(st.lists(st.lists(st.sampled_from(option_pieces), max_size=8).map("".join), min_size=1, max_size=3))
def test_any_override_applies_or_gives_a_problem_at_one_of_them(options):
    for problem in errors_of(read_text(BASE, options=options)):
        assert problem.rule == LoadProblem.OPTION
        assert 1 <= problem.at.span.line <= len(options)
