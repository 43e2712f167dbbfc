"""A campaign's results as text."""

from __future__ import annotations

from typing import Iterator, Sequence

from tests.mutation.campaign import Result

TRAINING_COLUMNS = ("mutants", "trained", "crashed", "undecided")
LINT_COLUMNS = ("flagged", "only warned", "missed", "false errors")


def tables(results: Sequence[Result], *, train_only: bool = False) -> Iterator[str]:
    columns = TRAINING_COLUMNS if train_only else TRAINING_COLUMNS + LINT_COLUMNS

    def line(title: str, cells: Sequence[object]) -> str:
        return f"{title:<13}" + "".join(f"{cell:>13}" for cell in cells[: len(columns)])

    for heading, group_of in (("toolbox", lambda r: r.mutant.project.framework), ("kind", lambda r: r.mutant.kind)):
        yield line(heading, columns)
        for group in dict.fromkeys(map(group_of, results)):
            yield line(group, _figures([result for result in results if group_of(result) == group]))
        yield ""
    yield line("all", _figures(results))


def disagreements(results: Sequence[Result]) -> Iterator[str]:
    for result in sorted((result for result in results if result.disagreement), key=lambda r: r.disagreement):
        said = [result.lint.failure] if result.lint.failure else (result.lint.errors or result.lint.warnings)[:1]
        yield " | ".join([f"{result.disagreement} {result.folder}", result.mutant.change, result.ending[:160], *said])


def _figures(results: Sequence[Result]) -> list[object]:
    trained = [result for result in results if result.trained]
    crashed = [result for result in results if result.crashed]
    flagged = sum(bool(result.lint.errors) for result in crashed)
    warned = sum(result.disagreement == "ONLY WARNED" for result in crashed)
    return [
        len(results),
        len(trained),
        len(crashed),
        len(results) - len(trained) - len(crashed),
        f"{flagged} ({flagged / len(crashed):.1%})" if crashed else 0,
        warned,
        len(crashed) - flagged - warned,
        sum(bool(result.lint.errors) for result in trained),
    ]
