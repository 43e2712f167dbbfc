"""Quick fixes. They are checked as those of `--fix` are, and edit only the open file.

A guess is offered for its own finding, where the user picks it. It is never preferred, nor part of "fix all", since
editors apply those unasked.
"""

from __future__ import annotations

import contextlib
from typing import Iterator, Sequence

from lsprotocol import types

from mmlint.engine import Linter
from mmlint.findings import Change, Finding, RemoveKey, RenameKey, format_key
from mmlint.fixes import Declined, apply_fix, fix_all
from mmlint.fixes.text import Text
from mmlint.lsp.diagnostics import own_findings
from mmlint.lsp.positions import Positions
from mmlint.lsp.session import Document
from mmlint.report.text import printable
from mmlint.wording import brief

FIX_ALL = "source.fixAll.mmlint"


def code_actions(
    document: Document, params: types.CodeActionParams, linter: Linter, positions: Positions
) -> Iterator[types.CodeAction]:
    shown = [entry for entry in own_findings(document, positions) if entry.finding.fix]
    fixable = [finding for finding, _ in shown]
    safe = [finding for finding in fixable if finding.fix_is_safe]
    kinds = params.context.only or [types.CodeActionKind.QuickFix]
    for finding, diagnostic in shown if _is_asked(types.CodeActionKind.QuickFix, kinds) else ():
        if (
            diagnostic.range.start.line <= params.range.end.line
            and params.range.start.line <= diagnostic.range.end.line
        ):
            with contextlib.suppress(Declined):
                others = safe if finding.fix_is_safe else fixable
                edit = _edit(document, apply_fix(linter, document.path, document.content, finding, others), positions)
                yield types.CodeAction(
                    _title(finding), types.CodeActionKind.QuickFix, [diagnostic], finding.fix_is_safe, edit=edit
                )
    if safe and _is_asked(FIX_ALL, kinds):
        content = fix_all(linter, document.path, document.content, safe)
        if content != document.content:
            yield types.CodeAction("Apply mmlint's safe fixes", FIX_ALL, edit=_edit(document, content, positions))


def _is_asked(kind: str, kinds: Sequence[str]) -> bool:
    return any((kind + ".").startswith(asked + ".") for asked in kinds)


def _title(finding: Finding) -> str:
    more = len(finding.fix) - 1
    return printable(_told(finding.fix[0]) + (f", and {more} more" if more else ""))


def _told(change: Change) -> str:
    key = format_key(change.key)
    if isinstance(change, RenameKey):
        return f"Rename {key} to {change.name}"
    if isinstance(change, RemoveKey):
        return f"Remove {key}"
    if isinstance(change.value, dict) and not change.variable:
        return f"Replace {key} instead of merging it"
    return f"Set {key} to {change.variable or brief(change.value)}"


def _edit(document: Document, content: str, positions: Positions) -> types.WorkspaceEdit:
    """Only the stretch that differs, so that the cursor and marks stay."""
    old = document.content
    start = _shared_length(old, content)
    start -= old.endswith("\r", 0, start)  # no position lies inside a line end
    kept = _shared_length(old[start:][::-1], content[start:][::-1])
    kept -= bool(kept) and old.startswith("\r\n", len(old) - kept - 1)
    edit = types.TextEdit(positions.between(Text(old), start, len(old) - kept), content[start : len(content) - kept])
    return types.WorkspaceEdit(changes={document.uri: [edit]})


def _shared_length(one: str, other: str) -> int:
    differing = (index for index, (left, right) in enumerate(zip(one, other)) if left != right)
    return next(differing, min(len(one), len(other)))
