"""Tasks for VS Code, whose findings land in its Problems panel."""

from __future__ import annotations

from typing import Any, Sequence

from mmlint.integrations.jsonc import JsoncDocument
from mmlint.integrations.project_file import Malformed, insert

PATH = ".vscode/tasks.json"
_TARGETS = {"mmlint: current config": "${file}", "mmlint: all configs": "${workspaceFolder}"}
_MATCHER = {
    "owner": "mmlint",
    "source": "mmlint",
    "fileLocation": ["autoDetect", "${workspaceFolder}"],
    "pattern": {
        "regexp": r"^(?!not checked: )(.+?):(\d+):(\d+): (error|warning|note)\[([a-z0-9-]+)\] (.*)$",
        **{name: group for group, name in enumerate(("file", "line", "column", "severity", "code", "message"), 1)},
    },
}


def add_tasks(text: str, launcher: Sequence[str]) -> str:
    """A task whose label is there already stays as the user has it."""
    if JsoncDocument(text).empty:
        text = insert(text, len(text), "\n{}\n" if text.strip() and not text.endswith("\n") else "{}\n")
    document = JsoncDocument(text)
    settings = document.parse()
    if not isinstance(settings, dict):
        raise Malformed("expected an object", document.start)
    tasks = settings.get("tasks", [])
    if not isinstance(tasks, list):
        raise Malformed("`tasks` must be a list", document.members()["tasks"])
    for key, default in (("version", "2.0.0"), ("tasks", [])):
        if key not in settings:
            text = document.append(document.start, default, key)
            document = JsoncDocument(text)
    for label, target in _TARGETS.items():
        if not any(isinstance(task, dict) and task.get("label") == label for task in tasks):
            text = document.append(document.members()["tasks"], _task(label, launcher, target))
            document = JsoncDocument(text)
    return text


def _task(label: str, launcher: Sequence[str], target: str) -> dict[str, Any]:
    program, *arguments = launcher
    return {
        "label": label,
        "type": "process",
        "command": "${workspaceFolder}" + program[1:] if program.startswith("./") else program,
        "args": [*arguments, "--format", "concise", target],
        "group": "test",
        "presentation": {"clear": True, "revealProblems": "onProblem"},
        "problemMatcher": _MATCHER,
    }
