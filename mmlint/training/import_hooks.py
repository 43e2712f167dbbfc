"""Acting on a module once the script imports it. Importing torch first would undo the script's own set-up."""

from __future__ import annotations

import importlib.util
import sys
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any, Callable

from mmlint.training.switches import never_fatal

Action = Callable[[ModuleType], None]


def when_imported(name: str, action: Action) -> None:
    def act(module: ModuleType) -> None:
        with never_fatal(f"attaching to `{name}`"):
            action(module)

    if name in sys.modules:
        act(sys.modules[name])
    else:
        sys.meta_path.insert(0, _Watcher(name, act))


class _Watcher:
    def __init__(self, name: str, action: Action) -> None:
        self._name, self._action = name, action
        self._searching = False

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        if name != self._name or self._searching:
            return None
        self._searching = True
        try:
            spec = importlib.util.find_spec(name)
        finally:
            self._searching = False
        if spec and spec.loader:
            spec.loader = _ActingLoader(spec.loader, self._action)  # type: ignore[assignment]
        return spec


class _ActingLoader:
    def __init__(self, loader: Any, action: Action) -> None:
        self._loader, self._action = loader, action

    def __getattr__(self, name: str) -> Any:
        return getattr(self._loader, name)

    def exec_module(self, module: ModuleType) -> None:
        self._loader.exec_module(module)
        self._action(module)
