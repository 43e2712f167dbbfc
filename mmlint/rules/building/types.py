"""`type` names that no registry has."""

from __future__ import annotations

import os

from mmlint.catalog import toolboxes_defining
from mmlint.experiment.components import Component
from mmlint.experiment.run import Experiment
from mmlint.findings import Finding, Place, SetValue, Severity, Skipped
from mmlint.rules import symptoms
from mmlint.rules.registry import Verdicts, rule
from mmlint.rules.symptoms import Signs
from mmlint.wording import did_you_mean, is_typo, near_matches


def _unfound(run: Experiment) -> list[Component]:
    return [
        built.component for built in run.doubtful_parts if built.component.info is None and built.component.type_name
    ]


def _kind(component: Component) -> str:
    return component.registry.replace("_", " ")


@rule(Severity.ERROR, crash=Signs({symptoms.NOT_REGISTERED: 1}), by_source=True)
def unknown_type(run: Experiment) -> Verdicts:
    """A `type` is not registered.

    ## Why it matters

    Type names are case-sensitive, and many changed between the generations. mmlint reads the registries from your
    installed or checked-out toolbox. Without one it uses a snapshot of the last release; then a name that resembles
    nothing is a warning, since your toolbox may add it.

    ## Fix safety

    Unsafe. It takes a single near match, but `AdamP` or `MyResNet` may be a class of your own that is not imported yet.
    """
    for component in _unfound(run):
        catalog, name = run.context.catalog, component.type_name or ""
        if doubt := catalog.doubt(component.registry, component.scope, name):
            yield Skipped(f"the type `{name}`", doubt)
            continue
        if catalog.unimported(component.name) or run.context.script_that_finds(component):
            continue
        respelled = run.context.vocabulary.respell(component, None)
        elsewhere = run.context.vocabulary.home_of(component)
        matches = near_matches(component.name, catalog.names(component.registry, component.scope))
        certain = catalog.from_source or bool(matches or respelled or toolboxes_defining(component.name))
        written = component.node["type"]
        if respelled:
            help: str | None = f"this generation has {respelled}"
        elif elsewhere and not matches:
            help = elsewhere
        else:
            help = did_you_mean(matches) or "a class of your own needs its module in `custom_imports`"
        yield Finding(
            f"{run.context.title} has no {_kind(component)} named `{name}`",
            component.place("not registered"),
            outcome=f"KeyError: {name} is not in the registry"
            + ("" if certain else ", unless your installation adds it"),
            help=help,
            fix=(SetValue(written.key, name[: -len(component.name)] + matches[0]),)
            if len(matches) == 1 and not respelled and type(written.data) is str
            else (),
            severity=Severity.ERROR if certain else Severity.WARNING,
        )


@rule(Severity.ERROR, crash=Signs({symptoms.NOT_REGISTERED: 2}))
def class_not_imported(run: Experiment) -> Verdicts:
    """A class of yours is never registered, because nothing imports its module.

    ## Why it matters

    `@register_module()` runs only when the file is imported. Name the module in `custom_imports`, or import it in the
    toolbox's `__init__.py`. What the training script imports counts too. If only another script of the project imports
    it, this is a warning, and `--script` settles it.
    """
    for component in _unfound(run):
        catalog = run.context.catalog
        if catalog.doubt(component.registry, component.scope, component.type_name):
            continue
        found, script = catalog.unimported(component.name), run.context.script_that_finds(component)
        place = component.place("not registered")
        defined = (Place("defined here", found.span),) if found and found.span else ()
        outcome = f"KeyError: {component.name} is not in the registry"
        if script:
            used = f"`{run.show(run.context.script)}`" if run.context.script else "the stock script"
            yield Finding(
                f"`{run.show(script)}` imports `{component.name}`, but {used} does not",
                place,
                defined,
                f"{outcome}, if {used} trains it",
                f"say `--script {run.show(script)}` if that is the script that trains",
                severity=Severity.WARNING,
            )
        elif found:
            message = f"`{component.name}` is defined in `{found.module}`, which nothing imports"
            yield Finding(message, place, defined, outcome, _import_line(run, found.module))


def _import_line(run: Experiment, module: str) -> str:
    if run.config.pure_python:
        return f"import the class from `{module}`, and give it as the `type`"
    named = run.config.root["custom_imports"]["imports"]
    modules = [*(node.text for node in named.each() if node.text), module]
    return f"{'write' if named.given else 'add'} `custom_imports = dict(imports={modules!r})`"


@rule(Severity.ERROR)
def missing_import(run: Experiment) -> Verdicts:
    """A module in `custom_imports` does not exist.

    ## Why it matters

    `Config.fromfile` imports these modules and fails on a missing one. They are dotted names, not paths, and are looked
    for in the working directory and the environment. A module that may be installed elsewhere is a warning, unless its
    name is one slip away from that of a module of the project.
    """
    setting = run.config.root["custom_imports"]
    if setting.given and not setting.is_dict and setting.on:
        yield Finding(
            "`custom_imports` must be a dict", setting.place(), (), "TypeError", "write `dict(imports=[...])`"
        )
    if setting["allow_failed_imports"].on:
        return
    for module, found_nowhere in run.context.catalog.missing_imports:
        for node in setting["imports"].each():
            certain = found_nowhere or "/" in module or "\\" in module or module.endswith(".py")
            if node.text == module and (certain or run.context.environment_known):
                meant = _nearly_in(run.context.root, module)
                certain |= bool(meant)
                yield Finding(
                    f"the module `{module}` cannot be found",
                    node.place("not found"),
                    outcome="ImportError: Failed to import custom modules"
                    + ("" if certain else ", unless PYTHONPATH leads to it"),
                    help=did_you_mean(meant)
                    or "write its dotted name, relative to the directory that training starts in",
                    severity=Severity.ERROR if certain else Severity.WARNING,
                )


def _nearly_in(folder: str, module: str) -> list[str]:
    top, dot, rest = module.partition(".")
    names = (name[:-3] if name.endswith(".py") else name for name in sorted(os.listdir(folder)))
    return [name + dot + rest for name in names if name.isidentifier() and is_typo(top, name)]


@rule(Severity.ERROR, causes=("missing-argument",), crash=Signs({symptoms.MISSING_KEY: 1}))
def missing_type(run: Experiment) -> Verdicts:
    """A dict that is built has no `type`.

    ## Why it matters

    Lists are replaced, never merged, so `bbox_head=[dict(num_classes=3)] * 3` loses everything else. A dict without
    `type` also results from overriding a key that the base does not have.
    """
    seen = set()
    for component in [built.component for built in run.doubtful_parts if not built.component.type_name]:
        node = component.node
        if not node.is_complete or not node["type"].unset:
            continue
        owner = run.config.root.owner(node)
        listed = owner if owner.is_list else None
        replaced = listed.value.replaced if listed and listed.value else None
        if (listed or node).key in seen:
            continue
        seen.add((listed or node).key)
        siblings = [sibling.name for sibling in owner.children() if sibling["type"].given]
        yield Finding(
            f"`{node.path}` has no `type`",
            node.place("no `type`"),
            (Place("this list is replaced whole", replaced.key_span or replaced.span, owner.key),) if replaced else (),
            outcome='KeyError: `cfg` must contain the key "type"',
            help="a list is not merged with the inherited one; write each entry in full"
            if replaced
            else did_you_mean(near_matches(node.name, siblings)) or "add one, or check that the base has this key",
        )
