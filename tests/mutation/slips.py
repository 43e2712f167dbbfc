"""How people mistype a word."""

import random

from tests.mutation.project import pick


def misspell(word: str, rng: random.Random) -> str:
    at = pick(rng, range(len(word)))
    slips = (
        word[:at] + word[at + 1 :],
        word[:at] + word[at] + word[at:],
        word[:at] + word[at : at + 2][::-1] + word[at + 2 :],
        word[:-1] if word.endswith("s") else word + "s",
        word.lower(),
        word.capitalize(),
        word.replace("_", ""),
    )
    return pick(rng, (slip for slip in slips if slip and slip != word))
