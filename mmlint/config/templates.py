"""Swapping the placeholders of `{{_base_.a.b}}` for the bases' values, once a file has run."""

from __future__ import annotations

from mmlint.config.copying import deep_copy
from mmlint.config.limits import Budget
from mmlint.config.problems import LoadProblem, record, suggestion
from mmlint.config.python.scope import misused_template
from mmlint.config.source import PLACEHOLDER, REPLACEMENT, UNSET_VARIABLE, SourceText
from mmlint.config.values import Table, Unknown, Value
from mmlint.findings import Severity
from mmlint.records import dataclass

_GARBAGE = Unknown("it holds a random placeholder", computed=False)


@dataclass(frozen=True)
class Templates:
    source: SourceText
    inherited: Table | None
    """None where the loader leaves every placeholder as it is."""
    budget: Budget

    def fill(self, text: Value) -> Value:
        self.budget.spend(len(text.data) // 1000, text.span)
        if UNSET_VARIABLE in text.data:
            return text.holding(Unknown("an environment variable is not set", computed=False))
        if self.source.garbled and REPLACEMENT in text.data:
            return text.holding(Unknown("the file is not UTF-8", computed=False))
        if PLACEHOLDER not in text.data:
            return text
        keys = self.source.placeholders.get(text.data)
        if keys is None:
            record(misused_template(text.span), self.source.problems)
            return text.holding(_GARBAGE)
        if self.inherited is None:
            message = "the file has no `_base_`, so this template leaves a random placeholder"
            problem = LoadProblem.TEMPLATE.at(text.span, message, "write the value", severity=Severity.WARNING)
            record(problem, self.source.problems)
            return text.holding(_GARBAGE)
        found = Value(self.inherited, text.span)
        for key in keys:
            table = found.data
            if not isinstance(table, Table) or key not in table:
                return text.holding(self._unfilled(text, keys, key, table))
            found = table[key].read_as(key, text.span) if table is self.inherited else table[key].taken_from(found)
        return deep_copy(found, self.budget).stored(text.key_span)

    def _unfilled(self, text: Value, keys: tuple[str, ...], missing: str, reached: object) -> Unknown:
        if isinstance(reached, Unknown):
            return reached
        if isinstance(reached, Table) and reached.open:
            return reached.open
        self.budget.spend(5000, text.span)  # the search for a suggestion
        help = suggestion(missing, reached) if isinstance(reached, Table) else None
        problem = LoadProblem.TEMPLATE.at(
            text.span, f"the bases define no `{'.'.join(keys)}`", help or "write the value"
        )
        record(problem, self.source.problems)
        return Unknown("its template names nothing", computed=False)
