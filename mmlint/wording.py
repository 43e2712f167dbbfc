"""Small pieces of English that messages share."""

from __future__ import annotations

import functools
from typing import Iterable, Sequence

_LONGEST_QUOTE = 60


def plural(count: int, noun: str) -> str:
    if count == 1:
        return f"1 {noun}"
    if noun.endswith("y") and not noun.endswith("ey"):
        return f"{count:,} {noun[:-1]}ies"
    return f"{count:,} {noun}{'es' if noun.endswith(('s', 'x', 'tch', 'nch')) else 's'}"


def listing(items: Iterable[object], most: int = 4, conjunction: str = "and") -> str:
    words = [str(item) for item in items]
    if len(words) > most:
        return f"{', '.join(words[:most])} and {len(words) - most:,} more"
    return f"{', '.join(words[:-1])} {conjunction} {words[-1]}" if len(words) > 1 else "".join(words)


def everywhere(places: int) -> str:
    return {1: "", 2: " in both places"}.get(places, f" in all {places} places")


def quoted(items: Iterable[object], most: int = 4) -> str:
    return listing((brief(item) for item in items), most)


def brief(value: object) -> str:
    text = repr(value)
    return text if len(text) <= _LONGEST_QUOTE else f"{text[: _LONGEST_QUOTE - 3]}..."


def near_matches(word: str, candidates: Iterable[str]) -> Sequence[str]:
    """The likely meant names, best first. A name that differs only in case or separators wins alone."""
    return _near_matches(word, frozenset(candidates))


@functools.lru_cache(maxsize=256)
def _near_matches(word: str, candidates: frozenset[str]) -> Sequence[str]:
    import difflib

    names = sorted(candidates - {word})
    same = [name for name in names if _letters(name) == _letters(word)]
    if same or len(word) > 200:
        return same
    by_lower = {name.lower(): name for name in names}
    close = difflib.get_close_matches(word.lower(), by_lower, n=3, cutoff=0.75)
    scores = [difflib.SequenceMatcher(None, word.lower(), name).ratio() for name in close]
    return [by_lower[name] for name, score in zip(close, scores) if score > scores[0] - 0.04]


def same_letters(word: str, matches: Sequence[str]) -> bool:
    """There is one match, and it differs only in case or separators: it is the same name, not a similar one."""
    return len(matches) == 1 and _letters(matches[0]) == _letters(word)


def is_typo(word: str, meant: str) -> bool:
    """They differ in case, or by one letter that is added, dropped, changed or swapped with the next."""
    if abs(len(word) - len(meant)) > 1 or word == meant or len(meant) < 5:
        return False
    word, meant = word.lower(), meant.lower()
    start = next((i for i, pair in enumerate(zip(word, meant)) if pair[0] != pair[1]), min(len(word), len(meant)))
    ours, theirs = word[start:], meant[start:]
    swapped = ours[1:2] + ours[:1] + ours[2:]
    return not ours[:1].isdigit() and (theirs in (ours, ours[1:], swapped) or theirs[1:] in (ours, ours[1:]))


def did_you_mean(matches: Sequence[str]) -> str | None:
    return f"did you mean {listing((f'`{name}`' for name in matches), conjunction='or')}?" if matches else None


def _letters(word: str) -> str:
    return "".join(letter for letter in word.casefold() if letter.isalnum())
