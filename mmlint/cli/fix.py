"""`mmlint CONFIG --fix` and `--diff`"""

from __future__ import annotations

import re
import sys

from mmlint.cli import running
from mmlint.engine import Linter, Settings, UsageError
from mmlint.findings import Finding
from mmlint.fixes import Declined, Outcome, files, fix_text
from mmlint.fixes.diff import unified_diff
from mmlint.report import terminal
from mmlint.report.text import printable, relative

_DIFF_STYLES = {"+": "green", "-": "red", "@": "cyan"}


def fix_files(paths: list[str], settings: Settings, *, write: bool, unsafe: bool, only_configs: bool = False) -> int:
    """Apply the fixes, or without `write` print them as a diff and return 1 if there is one."""
    with running.progress_bar() as progress:
        linter = Linter(settings, progress=progress)
        configs = list(linter.configs(paths, only_configs=only_configs))
        if not (configs or write or only_configs):
            raise UsageError(f"found no training config in {', '.join(paths)}")
        chosen = [config.path for config in files.to_fix(configs, paths)]
        fixable = {config.path for config in configs if any(f.fix for f in linter.lint_configs([config]).findings)}
        notes: list[terminal.Line] = []
        diffs: list[str] = []
        for path in sorted(fixable.difference(chosen)):
            notes.append(
                _note(path, "not fixed", "yellow", "another config inherits from it or links to it; name it to fix it")
            )
        for path in filter(fixable.__contains__, chosen):
            try:
                old = files.read(path)
                outcome = fix_text(linter, path, old, unsafe=unsafe)
                if write and outcome.fixed:
                    files.replace(path, old, outcome.content)
            except Declined as reason:
                notes.append(_note(path, "not fixed", "yellow", str(reason)))
                continue
            # Children see their named base as fixed, even if nothing is written.
            linter.buffers = {**linter.buffers, path: outcome.content}
            notes.extend(_notes(path, outcome, "fixed" if write else "would fix"))
            diffs.extend(unified_diff(path, old, outcome.content))
    if notes:
        terminal.show([*notes, []] if write else notes, sys.stderr)
    if diffs and not write:
        _print_diff(diffs)
    return int(bool(diffs) and not write)


def _notes(path: str, outcome: Outcome, verb: str) -> list[terminal.Line]:
    return [
        *(_note(path, verb, "green", _named(finding)) for finding in outcome.fixed),
        *(_note(path, "not fixed", "yellow", f"{_named(finding)}: {why}") for finding, why in outcome.declined),
    ]


def _named(finding: Finding) -> str:
    return f"[{finding.rule}] {finding.message}"


def _note(path: str, verb: str, colour: str, text: str) -> terminal.Line:
    return [(f"{printable(relative(path))}: ", "bold"), (verb, f"bold {colour}"), (f": {printable(text)}", "")]


def _print_diff(lines: list[str]) -> None:
    """Byte for byte into a pipe, so that `patch` can apply it, unless the text could act on a terminal."""
    diff = "".join(lines)
    texts = re.split(r"\r?\n", diff.replace("\ufeff", "").expandtabs(4))[:-1]
    shown = list(map(printable, texts))
    if shown != texts or terminal.wants_colour(sys.stdout) or not hasattr(sys.stdout, "buffer"):
        terminal.show([[(line, _DIFF_STYLES.get(line[:1], ""))] for line in shown], sys.stdout)
    else:
        sys.stdout.flush()
        sys.stdout.buffer.write(diff.encode())
        sys.stdout.buffer.flush()
