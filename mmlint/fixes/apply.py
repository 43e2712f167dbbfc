"""Making the changes of one finding, and proving by loading the result that nothing else has changed."""

from __future__ import annotations

import contextlib
import os
from collections import Counter
from functools import reduce
from typing import Iterator, Sequence

from mmlint.config import Config, Node
from mmlint.config.values import DELETE
from mmlint.engine import Linter
from mmlint.findings import COMMAND_LINE, Change, Finding, KeyPath, RemoveKey, RenameKey, SetValue, format_key
from mmlint.fixes.draft import Draft
from mmlint.fixes.edits import edits, from_command_line
from mmlint.fixes.text import comments
from mmlint.fixes.values import ABSENT, changed, same, side_effects, steps, value_at, with_value

# Training never builds these. Where they share a literal with what it does build, they need the same fix.
_TESTING: tuple[KeyPath, ...] = (("test_dataloader",), ("test_evaluator",), ("data", "test"))


class Declined(Exception):
    """The fix cannot be applied safely. The message says why."""


def apply_fix(linter: Linter, path: str, content: str, finding: Finding, others: Sequence[Finding] = ()) -> str:
    """The text of the config at `path` with the finding's changes made. Nothing is written.

    A shared literal is edited only if each of its uses is to change, for this finding or for one of the `others`.
    """
    if {"site-packages", "dist-packages"}.intersection(os.path.realpath(path).split(os.sep)):
        raise Declined("the config belongs to an installed package; inherit from it in a config of your own")
    return _Fixer(linter, path, content, [change for entry in (*others, finding) for change in entry.fix]).of(finding)


def load_text(linter: Linter, path: str, content: str) -> Config:
    with standing_in(linter, path, content):
        return linter.load(path)


@contextlib.contextmanager
def standing_in(linter: Linter, path: str, content: str) -> Iterator[None]:
    """For a while, the linter sees this text in place of the config's."""
    buffers = linter.buffers
    try:
        linter.buffers = {**buffers, path: content}
        linter.refresh()
        yield
    finally:
        linter.buffers = buffers
        linter.refresh()


class _Fixer:
    def __init__(self, linter: Linter, path: str, content: str, meant: Sequence[Change]) -> None:
        self._linter, self._path = linter, path
        self._first = self._load(content)
        self._wanted = reduce(changed, meant, self._first.values)
        self._tuples = path.endswith(".py")
        self._read_keys = linter.describe(self._first.config).context.vocabulary.read_keys
        if self._first.config.root["model"]["data_preprocessor"].given:
            self._read_keys -= {"data_preprocessor"}  # only a default for the model's own
        self._free: list[KeyPath] = []
        """Keys whose contents `_is_made` judges, as they may pass through other states or gain inherited entries."""

    def of(self, finding: Finding) -> str:
        draft = self._first
        nodes = [draft.config.root.follow(change.key) for change in finding.fix]
        if any(place.span.path == COMMAND_LINE for place in finding.places) or any(map(from_command_line, nodes)):
            raise Declined("a value comes from --cfg-options; change it there")
        for change in finding.fix:
            self._check(change)
            made = self._make(draft, change)
            if made is None:
                raise Declined(f"no edit of this file changes `{format_key(change.key)}` and nothing else")
            draft = made
        if draft is self._first or not all(self._is_made(draft, change) for change in finding.fix):
            raise Declined("no edit of this file makes the whole change")
        return draft.text.content

    def _check(self, change: Change) -> None:
        if not change.key:
            return
        owner = self._first.config.root.follow(change.key[:-1])
        node = owner[change.key[-1]]
        if _is_mark(change) and owner.span.path != self._path:
            raise Declined("the fault lies in a base, which fails to load before this file can override it")
        if isinstance(change, RenameKey) and _file_of(owner[change.name]) == _file_of(node):
            raise Declined(f"`{change.name}` is set as well, and only you know which value is meant")

    def _make(self, draft: Draft, change: Change) -> Draft | None:
        if self._is_made(draft, change):
            return draft
        if isinstance(change, RenameKey):
            self._free.append((*change.key[:-1], change.name))
        elif _is_mark(change):
            self._free.append(change.key[:-1])
        return next((result for result in self._attempts(draft, change) if self._is_made(result, change)), None)

    def _attempts(self, draft: Draft, change: Change) -> Iterator[Draft]:
        node = draft.config.root.follow(change.key)
        piece = draft.piece(node)
        if isinstance(change, SetValue) and isinstance(change.value, dict) and not change.variable and piece:
            yield from self._reshaped(draft, change) if piece.is_dict else ()
        yield from self._harmless(draft, change)
        if not isinstance(change, SetValue) and len(change.key) > 1:
            # A child loses an inherited key only by replacing the dict that has it.
            owner = change.key[:-1]
            yield from self._attempts(draft, SetValue(owner, value_at(changed(draft.values, change), owner)))

    def _reshaped(self, draft: Draft, change: SetValue) -> Iterator[Draft]:
        """Turns a dict of this file into the new one entry by entry, so that its text stays."""
        self._free.append(change.key)
        marked = self._harmless(draft, SetValue((*change.key, DELETE), True))
        cut_off = next((start for start in marked if value_at(start.values, (*change.key, DELETE)) is ABSENT), None)
        loses_keys = cut_off and not same(cut_off.values, draft.values)
        result = cut_off if loses_keys else draft
        for step in steps(value_at(result.values, change.key), change.value, change.key) if result else ():
            result = result and next((new for new in self._harmless(result, step) if self._is_made(new, step)), None)
        if result:
            yield result

    def _harmless(self, draft: Draft, change: Change) -> Iterator[Draft]:
        kept = Counter(comments(draft.text.content))
        for content in edits(draft, change):
            if not kept - Counter(comments(content)) and self._is_harmless(result := self._load(content)):
                yield result

    def _is_harmless(self, draft: Draft) -> bool:
        before, after = self._first.config, draft.config
        if _problems(after) - _problems(before) or _dialect(after) != _dialect(before):
            return False
        free = (*self._free, *_TESTING)
        return all(
            key[0] not in self._read_keys or any(key[: len(prefix)] == prefix for prefix in free)
            for key in side_effects(self._first.values, draft.values, self._wanted, tuples=self._tuples)
        )

    def _is_made(self, draft: Draft, change: Change) -> bool:
        if _is_mark(change):
            return draft.config.root.follow(change.key[:-1]).is_dict
        found = value_at(draft.values, change.key)
        if isinstance(change, SetValue):
            return same(found, change.value, tuples=self._tuples)
        if isinstance(change, RemoveKey) or found is not ABSENT:
            return found is ABSENT
        # Under its right name a dict merges with the inherited one, and so may have more keys.
        renamed, old = value_at(draft.values, (*change.key[:-1], change.name)), value_at(self._first.values, change.key)
        old = with_value(old, (DELETE,), ABSENT) if isinstance(old, dict) else old
        return all(isinstance(step, RemoveKey) for step in steps(renamed, old))

    def _load(self, content: str) -> Draft:
        return Draft(content, load_text(self._linter, self._path, content))


def _is_mark(change: Change) -> bool:
    """It adds `_delete_`, which merging uses up."""
    return isinstance(change, SetValue) and change.key[-1] == DELETE


def _file_of(node: Node) -> str | None:
    return node.key_place().span.path if node.written else None


def _problems(config: Config) -> Counter[tuple[str, str]]:
    return Counter((problem.rule, problem.message) for problem in config.problems)


def _dialect(config: Config) -> tuple[int, bool]:
    return config.generation, config.pure_python
