"""Seeded random chains of configs, and overrides on them, against the real loaders."""

import random

import pytest

from tests.config.comparing import disagreements, write_files

KEYS = "abc"
OPTION_PIECES = [*"[](),,'\" 01.-a", "e3", "None", "true", "[1,2]", "(a,b)"]


def random_value(rng, depth):
    kind = rng.random()
    if depth and kind < 0.65:
        return random_dict(rng, depth - 1)
    if depth and kind < 0.85:
        return rng.choice([list, list, tuple])(random_value(rng, depth - 1) for _ in range(rng.randrange(3)))
    return rng.choice([None, 0, 1, 2.5, "x", True])


def random_dict(rng, depth):
    entries = {key: random_value(rng, depth) for key in rng.sample(KEYS, rng.randrange(4))}
    return {**entries, "_delete_": rng.random() < 0.8} if rng.random() < 0.4 else entries


def random_chain(rng):
    files, length = {}, rng.randint(2, 3)
    for level in range(length):
        lines = [f"_base_ = 'c{level + 1}.py'"] if level + 1 < length else []
        lines += [f"{key} = {random_value(rng, 3)!r}" for key in rng.sample(KEYS, 2)]
        files[f"c{level}.py"] = "\n".join(lines)
    return files


def random_option(rng):
    path = [rng.choice(KEYS), *rng.choices([*KEYS, *KEYS, "0", "0", "1", "-1", "_delete_"], k=rng.randrange(3))]
    return f"{'.'.join(path)}={''.join(rng.choices(OPTION_PIECES, k=rng.randrange(5)))}"


@pytest.mark.parametrize("generation", [1, 2])
def test_random_merges_and_overrides_are_the_real_loaders(mmlab, tmp_path, generation):
    rng = random.Random(generation)
    jobs = [(write_files(tmp_path / str(index), random_chain(rng)), []) for index in range(300)]
    for index in range(500):
        path = write_files(tmp_path, {f"o{index}.py": "\n".join(f"{key} = {random_value(rng, 3)!r}" for key in KEYS)})
        jobs.append((path, [random_option(rng) for _ in range(rng.randint(1, 3))]))
    differences, rejected = disagreements(mmlab, generation, jobs)
    assert differences == []
    assert 0.1 < rejected / len(jobs) < 0.7
