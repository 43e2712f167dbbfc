"""A script by which an interpreter that lacks mmlint uses this one. `HOST` is the interpreter that has it.

guest.py run HOST SCRIPT ARGS...    run a training script behind the pre-hook
guest.py check HOST ARGS...         have the host run `mmlint ARGS...`
guest.py judge                      for the host: judge the observation on stdin
"""

import importlib.util
import os
import sys


def _load_package() -> None:
    """By its path: the folder around it holds another Python's packages, which must not hide this one's."""
    folder = os.path.abspath(os.path.join(__file__, *[os.pardir] * 3))
    spec = importlib.util.spec_from_file_location("mmlint", os.path.join(folder, "__init__.py"))
    assert spec and spec.loader
    package = sys.modules["mmlint"] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(package)


def main() -> None:
    _load_package()
    from mmlint.training.prehook import judging, running

    action, *words = sys.argv[1:]
    if action == "judge":
        os._exit(judging.answer_request())  # `sys.exit` would give another status if stdout is broken
    if action == "check":
        running.become([words[0], "-m", "mmlint", *words[1:]])
    judging.JUDGE.python = words[0]
    running.run_behind_prehook(words[1], words[2:])


if __name__ == "__main__":
    main()
