"""From the fixes that rules declare to edits of one config's text.

`edits` proposes texts, the most natural first; `apply` loads each and takes the first that changes just what was meant.
"""

from mmlint.fixes.apply import Declined, apply_fix, load_text
from mmlint.fixes.rounds import Outcome, fix_all, fix_text

__all__ = ["Declined", "Outcome", "apply_fix", "fix_all", "fix_text", "load_text"]
