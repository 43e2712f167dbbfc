import typer
from hypothesis import example, given, seed, settings
from hypothesis import strategies as st

from mmlint.cli import application, everyday

WORDS = [*everyday.SWITCHES, *everyday.WITH_VALUE, "a.py", "json", "8", "0", "", "-", "--", "-1", "--gpus=2", "--fix"]
FULL_PARSER = typer.main.get_command(application("check"))


def given_only(parameters):
    return {
        name: list(value) if name == "paths" else value for name, value in parameters.items() if value or value == ""
    }


@seed(1)
@settings(deadline=None, database=None, max_examples=200)
@given(st.lists(st.sampled_from(WORDS), max_size=5))
@example(["a.py", *everyday.SWITCHES, "--format", "json", "--gpus", "8", "--python", "p", "--root", "r", "b.py"])
def test_the_short_cut_reads_a_call_as_the_full_parser_does(words):
    if quick := everyday.parse(words):
        assert given_only(quick) == given_only(FULL_PARSER.make_context("mmlint", words).params)


def test_the_calls_of_the_ide_task_and_of_pre_commit_take_the_short_cut():
    assert everyday.parse(["--format", "concise", "config.py"])
    assert everyday.parse(["--only-configs", "--no-data", "a.py", "b.py"])
