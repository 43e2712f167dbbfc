import re

import pytest

from mmlint.engine.settings import Settings
from mmlint.rules import all_rules
from mmlint.rules.pages import page
from mmlint.rules.registry import ANYTHING
from tests.command import mmlint
from tests.docs.make_rule_pages import generated
from tests.mmlab.installation import CHECKOUT

PAGES = [CHECKOUT / "README.md", *sorted((CHECKOUT / "docs").glob("*.md"))]


def test_the_generated_pages_are_current():
    stale = [path.name for path, text in generated().items() if path.read_text(encoding="utf-8") != text]
    assert stale == [], "run `python -m tests.docs.make_rule_pages`"


@pytest.mark.parametrize("rule", all_rules().values(), ids=all_rules())
def test_a_rule_has_a_whole_page_and_names_real_consequences(rule):
    headings = re.findall(r"(?m)^## (.*)", page(rule))
    expected = ["Why it matters"] if rule.topic == "running" else ["Why it matters", "Example", "Use instead"]
    assert [heading for heading in headings if heading != "Fix safety"] == expected
    assert rule.summary.endswith(".")
    assert rule.causes == ANYTHING or set(rule.causes) <= all_rules().keys()


def test_the_readme_shows_the_real_output():
    ran = mmlint("configs_fixtures/reports/mixup_broken.py", cwd=CHECKOUT)
    assert ran.out in PAGES[0].read_text(encoding="utf-8")


def test_every_setting_is_documented():
    text = (CHECKOUT / "docs/settings.md").read_text(encoding="utf-8")
    names = [name.replace("_", "-") for name in Settings._fields if name != "cfg_options"]
    assert [name for name in names if f"| `{name}` |" not in text] == []


@pytest.mark.parametrize("path", PAGES, ids=lambda path: path.name)
def test_links_lead_to_files(path):
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", path.read_text(encoding="utf-8"))
    assert [target for target in targets if not (path.parent / target).exists()] == []


@pytest.mark.parametrize("path", PAGES, ids=lambda path: path.name)
def test_links_lead_to_headings(path):
    for name, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#([^)]+)\)", path.read_text(encoding="utf-8")):
        headings = re.findall(r"(?m)^#+ (.*)", (path.parent / name if name else path).read_text(encoding="utf-8"))
        assert anchor in {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_no_page_or_message_installs_by_name_or_needs_more_than_a_clone():
    """The name on PyPI is not ours."""
    wrong = re.compile(r"""(?:pipx?|tool) install ['"]?mmlint(?![-\w/])|mmlint\[|\.\./shared|\bgate\b""")
    files = [*PAGES, *(CHECKOUT / "mmlint").rglob("*.py")]
    assert [(path.name, found) for path in files for found in wrong.findall(path.read_text(encoding="utf-8"))] == []
