"""The options on a training script's command line, and the function that it calls to train."""

# Annotations are not postponed here, since `NamedTuple` would start the compiler for each.
import re
from typing import NamedTuple, Optional, Sequence, Tuple

MMCV_TRAINER = re.compile(r"train_(model|segmentor|detector)$")
_SHORTEST_ABBREVIATION = len("--amp")


class Flags(NamedTuple):
    words: Tuple[str, ...] = ()

    def get(self, name: str) -> Optional[Sequence[str]]:
        """The words after an option, or after an abbreviation that argparse accepts; None if it is not given."""
        found, reading = None, False
        for word in self.words:
            if word.startswith("--"):
                flag, _, value = word.partition("=")
                reading = len(flag) >= _SHORTEST_ABBREVIATION and name.startswith(flag)
                if reading:
                    found = [value] if value else []
            elif reading and found is not None:
                found.append(word)
        return found

    def has(self, name: str) -> bool:
        return self.get(name) is not None
