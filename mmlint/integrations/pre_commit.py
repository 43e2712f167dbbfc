"""A local hook in pre-commit's configuration. The text is added to, so comments and layout stay."""

from __future__ import annotations

import json
import re
import shlex
import textwrap
from typing import Any, Sequence

import yaml

from mmlint.integrations.project_file import Malformed, insert

PATH = ".pre-commit-config.yaml"


def add_hook(text: str, launcher: Sequence[str], options: Sequence[str] = ()) -> str:
    """A hook with the id `mmlint`, from whatever repository, stays as the user has it."""
    settings, root = _parse(text)
    if root is not None and not isinstance(settings, dict):
        raise Malformed("expected a mapping with the key `repos`", root.start_mark.index)
    key, value = next((pair for pair in (root.value if root else ()) if pair[0].value == "repos"), (None, None))
    repos = settings.get("repos") or []
    if not isinstance(repos, list):
        raise Malformed("`repos` must be a list", value.start_mark.index if value else 0)
    if any(map(_has_hook, repos)):
        return text
    repo = _local_repo([*launcher, "check", *options])
    edited = _with_repo(text, key, value, repo)
    if not _means(edited, {**settings, "repos": [*repos, repo]}):
        raise Malformed("cannot add to `repos` as it is written here", key.start_mark.index if key else 0)
    return edited


def _local_repo(command: Sequence[str]) -> dict[str, Any]:
    hook = {
        "id": "mmlint",
        "name": "mmlint",
        "entry": shlex.join([*command, "--only-configs"]),
        "args": ["--no-data"],
        "language": "system",
        "types_or": ["python", "yaml", "json"],
        "require_serial": True,
    }
    return {"repo": "local", "hooks": [hook]}


def _parse(text: str) -> tuple[Any, Any]:
    """The values, and the node that knows where they are written."""
    try:
        root = yaml.compose(text, yaml.SafeLoader)
        settings = yaml.safe_load(text)
    except yaml.MarkedYAMLError as error:
        offset = error.problem_mark.index if error.problem_mark else 0
        raise Malformed(f"invalid YAML ({error.problem})", offset) from None
    except yaml.reader.ReaderError as error:
        raise Malformed(f"invalid YAML ({error.reason})", error.position) from None
    except ValueError as error:  # a date that does not exist
        raise Malformed(f"invalid YAML ({error})") from None
    return ({}, None) if settings is None else (settings, root)


def _means(text: str, settings: object) -> bool:
    try:
        return bool(_parse(text)[0] == settings)
    except Malformed:
        return False


def _has_hook(repo: object) -> bool:
    hooks = repo.get("hooks") if isinstance(repo, dict) else None
    return isinstance(hooks, list) and any(isinstance(hook, dict) and hook.get("id") == "mmlint" for hook in hooks)


def _with_repo(text: str, key: Any, value: Any, repo: dict[str, Any]) -> str:
    if key is None:
        return _insert_lines(text, len(text), "repos:\n" + _block(repo, 2))
    start, end = value.start_mark.index, value.end_mark.index
    if not isinstance(value, yaml.SequenceNode) or not value.value:
        # `[]`, `null` or nothing makes way for a block.
        before = text[:start].rstrip(" ")
        text = before + text[end:]
        line_end = text.find("\n", len(before)) + 1 or len(text)
        return _insert_lines(text, line_end, _block(repo, key.start_mark.column + 2))
    if value.flow_style:
        return insert(text, value.value[-1].end_mark.index, f", {json.dumps(repo, ensure_ascii=False)}")
    dash = re.compile(r"^ *(?=-\s)", re.MULTILINE).search(text, key.end_mark.index)
    return _insert_lines(text, _end_of_items(text, end), _block(repo, len(dash.group()) if dash else 0))


def _end_of_items(text: str, end: int) -> int:
    """A block runs up to the next key, but the blank lines and comments above that key are the key's."""
    lines = text[:end].splitlines(keepends=True)
    while not lines[-1].strip() or lines[-1].startswith("#"):
        lines.pop()
    return sum(map(len, lines))


def _insert_lines(text: str, offset: int, lines: str) -> str:
    return insert(text, offset, lines if offset == 0 or text[offset - 1] == "\n" else f"\n{lines}")


def _block(repo: dict[str, Any], indentation: int) -> str:
    hooks = yaml.safe_dump(repo["hooks"], default_flow_style=None, sort_keys=False, allow_unicode=True, width=10_000)
    return textwrap.indent(f"- repo: {repo['repo']}\n  hooks:\n{textwrap.indent(hooks, '    ')}", " " * indentation)
