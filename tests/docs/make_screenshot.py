"""Write docs/report.svg, the README's picture, from a real run: `python tests/docs/make_screenshot.py`."""

import io
import os
import subprocess
import sys
from pathlib import Path

from rich.console import Console
from rich.terminal_theme import TerminalTheme
from rich.text import Text

ROOT = Path(__file__).resolve().parents[2]
CONFIG = "configs_fixtures/reports/mixup_broken.py"
MOST_COLUMNS = 132
PALETTE = ["1b212b", "ff7b8a", "62d18f", "eeb94f", "7fabff", "d2a8ff", "6cc2f5", "e3e8ef"]
# rich's own template loads a font from the web.
TEMPLATE = """\
<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" role="img">
<title>mmlint's report on a config whose batch augments have the wrong number of classes</title>
<style>
.{unique_id}-matrix {{
    font-family: Menlo, Consolas, "DejaVu Sans Mono", "Liberation Mono", monospace;
    font-size: {char_height}px;
}}
{styles}
</style>
<defs>{lines}</defs>
{chrome}
<g transform="translate({terminal_x}, {terminal_y})">
{backgrounds}<g class="{unique_id}-matrix">{matrix}</g>
</g>
</svg>
"""


def coloured_report():
    environment = {**os.environ, "FORCE_COLOR": "1", "NO_COLOR": "", "TERM": "xterm-256color"}
    command = [sys.executable, "-m", "mmlint", CONFIG]
    run = subprocess.run(command, cwd=ROOT, env=environment, capture_output=True, encoding="utf-8")
    if run.returncode != 1 or not run.stdout:
        sys.exit(f"expected mmlint to report an error, but it exited with {run.returncode}:\n{run.stdout}{run.stderr}")
    return Text.from_ansi(run.stdout.rstrip("\n"))


def picture():
    report = coloured_report()
    columns = min(max(map(len, report.plain.splitlines())) + 1, MOST_COLUMNS)
    console = Console(record=True, width=columns, file=io.StringIO())
    console.print(Text.assemble(("$ ", "bold green"), (f"mmlint {CONFIG}", "bold")))
    console.print(report)
    colours = [tuple(bytes.fromhex(colour)) for colour in PALETTE]
    theme = TerminalTheme(colours[0], colours[-1], colours)
    return console.export_svg(title="", theme=theme, code_format=TEMPLATE, unique_id="report")


if __name__ == "__main__":
    (ROOT / "docs" / "report.svg").write_bytes(picture().encode())
