"""From the cures that rules declare to edits of one config's text.

`edits` proposes texts, the most natural first; `cure` loads each and takes the first that changes just what was meant.
"""

from mmlint.fixes.cure import Declined, cure, load_text
from mmlint.fixes.rounds import Outcome, cure_all, fix_text

__all__ = ["Declined", "Outcome", "cure", "cure_all", "fix_text", "load_text"]
