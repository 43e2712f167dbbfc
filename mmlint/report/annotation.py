"""A finding as a code host shows it: a few lines of plain text beside one line of a file."""

from __future__ import annotations

from mmlint.findings import Finding
from mmlint.report.concise import anchor
from mmlint.report.text import location, printable, relative
from mmlint.wording import listing


def annotation_text(finding: Finding) -> str:
    lines = [finding.message]
    if finding.at.span.path != anchor(finding).path:
        lines.append(": ".join(filter(None, ("at " + location(finding.at.span), finding.at.message))))
    for title, text in (("outcome", finding.outcome), ("help", finding.help)):
        if text:
            lines.extend(f"{title}: {text}".split("\n"))
    if finding.also_in or anchor(finding).path != finding.config:
        lines.append(f"seen in: {listing(map(relative, (finding.config, *finding.also_in)))}")
    return "\n".join(map(printable, lines))
