import sys

import pytest

from mmlint.cli import main


def test_without_the_extra_the_command_says_what_to_install(monkeypatch, capsys):
    monkeypatch.setitem(sys.modules, "pygls", None)
    with pytest.raises(SystemExit) as ending:
        main(["server"])
    assert ending.value.code == 2
    assert "the language server needs" in capsys.readouterr().err
