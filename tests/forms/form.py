"""A variant of one of the fixtures' bases, with what mmlint must say of it."""

from typing import NamedTuple


class Form(NamedTuple):
    base: str
    text: str
    said: str = ""
    """Rules, each an error unless it ends in "?", which marks a warning."""
    args: str = ""
    tested: bool = False
    """It is given to tools/test.py, with the checkpoint that its base has trained: OWN in `text` and `args`."""
    by_chance: bool = False
    """The run may end either way."""

    @property
    def verdicts(self):
        return sorted(("warning" if word.endswith("?") else "error", word.rstrip("?")) for word in self.said.split())
