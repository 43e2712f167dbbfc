"""`mmlint completion bash|zsh|fish`

The scripts only pass the words typed so far to `mmlint __complete`, so they never go out of date. Its answer is a line
that says what the shell should add ("files", "folders" or "nothing"), then one candidate a line, with a tab before its
description.
"""

import sys
from typing import Any, Dict, Iterable, Mapping, Sequence, Tuple

import typer

from mmlint.cli import COMMANDS, application
from mmlint.cli.init import TOOLS
from mmlint.engine import UsageError
from mmlint.engine.settings import LAUNCHERS, rule_selectors
from mmlint.frameworks import ADAPTERS
from mmlint.report import FORMATS
from mmlint.rules import all_rules
from mmlint.wording import listing

_BASH = r"""_mmlint() {
    local words answer line
    read -ra words <<< "${COMP_LINE:0:COMP_POINT}"
    [[ ${COMP_LINE:COMP_POINT-1:1} == " " ]] && words+=("")
    # Bash breaks words at "=" and replaces only the last piece.
    local word=${words[${#words[@]}-1]}
    local kept=${word%"$2"}
    COMPREPLY=()
    {
        read -r answer
        while IFS= read -r line; do
            line=${line%%$'\t'*}
            COMPREPLY+=("${line#"$kept"}")
        done
    } <<< "$("${1/#\~\//$HOME/}" __complete "${words[@]:1}" 2>/dev/null)"
    if [[ $answer == nothing ]]; then
        compopt +o default 2>/dev/null
    elif [[ $answer == folders ]]; then
        compopt +o default -o dirnames 2>/dev/null
    elif (( ${#COMPREPLY[@]} )); then
        compopt -o filenames 2>/dev/null
        while IFS= read -r line; do COMPREPLY+=("$line"); done < <(compgen -f -- "$2")
    fi
    return 0
}
complete -o default -F _mmlint mmlint
"""
_ZSH = r"""#compdef mmlint
_mmlint() {
    local -a lines candidates
    lines=("${(@f)$(${(Q)words[1]/#\~\//$HOME/} __complete "${(@)words[2,CURRENT-1]}" "$PREFIX" 2>/dev/null)}")
    candidates=("${(@)lines[2,-1]//$'\t'/:}")
    local -i before=$compstate[nmatches]
    _describe mmlint candidates
    compset -P '--*='
    case $lines[1] in
        files) _files ;;
        folders) _files -/ ;;
    esac
    (( compstate[nmatches] > before ))
}
if [[ $funcstack[1] == _mmlint ]]; then _mmlint "$@"; else compdef _mmlint mmlint; fi
"""
_FISH = r"""function __mmlint_complete
    set -l words (commandline -opc)
    set -l word (commandline -ct)
    set -l lines ($words[1] __complete $words[2..] "$word" 2>/dev/null)
    string join \n -- $lines[2..]
    switch "$lines[1]"
        case files
            __fish_complete_path "$word"
        case folders
            __fish_complete_directories "$word"
    end
end
complete -c mmlint -f -a '(__mmlint_complete)'
"""
_SCRIPTS = {"bash": _BASH, "zsh": _ZSH, "fish": _FISH}
_PATHS_BY_METAVAR = {"DIR": "folders", "PATH": "files", "FILE": "files"}

Answer = Tuple[str, Mapping[str, str]]
"""What the shell should add, and the candidates with their descriptions."""


def command(shell: str = typer.Argument(..., metavar="|".join(_SCRIPTS), show_default=False)) -> None:
    """Print the completion script for a shell.

    \b
    bash, in ~/.bashrc:  eval "$(mmlint completion bash)"
    zsh, in ~/.zshrc:    eval "$(mmlint completion zsh)"
    fish, once:          mmlint completion fish > ~/.config/fish/completions/mmlint.fish
    """
    if shell not in _SCRIPTS:
        raise UsageError(f"unknown shell `{shell}`; choose {listing(_SCRIPTS, conjunction='or')}")
    sys.stdout.write(_SCRIPTS[shell])


def print_candidates(words: Sequence[str]) -> None:
    """The last word is the one under the cursor."""
    *before, word = words or [""]
    paths, candidates = _answer(before, word)
    lines = (f"{name}\t{text}".rstrip() for name, text in candidates.items() if name.startswith(word))
    print(paths, *lines, sep="\n")


def _answer(before: Sequence[str], word: str) -> Answer:
    name = before[0] if before and before[0] in COMMANDS else "check"
    if name == "run":
        return "files", {}
    if not before and not word.startswith("-"):
        return "files", COMMANDS
    options = _options(name)
    flag, equals, value = word.partition("=")
    if equals and flag in options:
        return _values(options[flag], f"{flag}=", value)
    if before and before[-1] in options and not options[before[-1]].is_flag:
        return _values(options[before[-1]], "", word)
    if word.startswith("-"):
        return "nothing", {**{flag: option.help or "" for flag, option in options.items()}, "--help": "Show the help."}
    arguments = {"rule": rule_selectors(), "init": list(TOOLS), "completion": list(_SCRIPTS), "server": []}
    return ("nothing", _described(arguments[name])) if name in arguments else ("files", {})


def _options(name: str) -> Dict[str, Any]:
    parameters = typer.main.get_command(application(name)).params
    return {flag: option for option in parameters for flag in option.opts if flag.startswith("--")}


def _values(option: Any, lead: str, typed: str) -> Answer:
    choices: Iterable[str] = ()
    if option.metavar == "RULES":
        lead += typed[: typed.rfind(",") + 1]
        choices = rule_selectors()
    elif option.name == "format":
        # Other commands than `check` have formats of their own, which their help names.
        choices = [name for name in FORMATS if name in f"{option.help} {option.metavar}"]
    elif option.name == "framework":
        choices = ADAPTERS
    elif option.name == "launcher":
        choices = LAUNCHERS
    candidates = {lead + name: text for name, text in _described(choices).items()}
    return _PATHS_BY_METAVAR.get(option.metavar, "nothing"), candidates


def _described(names: Iterable[str]) -> Dict[str, str]:
    rules = all_rules()
    return {name: rules[name].summary if name in rules else "" for name in names}
