"""Named in `custom_imports`, this checks the config before it is trained, and registers `LabelGuardHook`.

Importing it checks nothing, since testing and inference load the same config.
"""

from mmlint.training.prehook.interception import INTERCEPTION

INTERCEPTION.install()
