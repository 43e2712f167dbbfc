"""`python __main__.py JOB`: loads this folder as a package of its own, so that mmlint's neighbours stay invisible."""

import importlib.util
import os
import sys
from typing import Any

if __name__ == "__main__":
    folder = os.path.dirname(os.path.abspath(__file__))
    # As under tools/dist_train.sh, the project's own modules can be imported.
    sys.path[:] = [os.getcwd(), *(entry for entry in sys.path if entry != folder)]
    spec: Any = importlib.util.spec_from_file_location("mmlint_child", os.path.join(folder, "__init__.py"))
    sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    importlib.import_module("mmlint_child.job").main(sys.argv[1])
