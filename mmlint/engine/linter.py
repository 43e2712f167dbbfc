"""Running the rules on configs."""

from __future__ import annotations

import contextlib
import functools
import os
from itertools import groupby, islice, starmap, zip_longest
from typing import Callable, Iterable, Iterator, Mapping, Sequence

from mmlint.cache import Cache, user_cache_folder
from mmlint.catalog import InterpreterError
from mmlint.config import BaseFinder, Config, Loader
from mmlint.config.suppression import is_suppressed, read_suppressions
from mmlint.datasets.scanner import Scanner
from mmlint.datasets.scanning.workers import Progress
from mmlint.engine.consequences import fold_consequences
from mmlint.engine.coverage import what_was_checked, what_was_not
from mmlint.engine.result import Result
from mmlint.engine.settings import Settings, SettingsFiles, UsageError
from mmlint.engine.verdicts import apply_rules, apply_to_each, record_failure
from mmlint.experiment.run import Experiment
from mmlint.findings import COMMAND_LINE, Finding, KeyPath, Severity, Skipped
from mmlint.flags import Flags
from mmlint.project import Project, Script, find_script
from mmlint.project.tester import tester_beside
from mmlint.records import dataclass, field, replace
from mmlint.rules import all_rules
from mmlint.toolboxes import Invocation, Subject, choose_toolbox, named_toolbox
from mmlint.toolboxes.record import Steps
from mmlint.wording import did_you_mean, near_matches

_TEST_SPLIT_RULE = ("failing-test-split", "scoring")
_BATCH = 32
"""Each step is taken for this many configs in turn, while its code is in the processor's cache."""


class _Workspace:
    """What the configs that have the same settings and script share."""

    def __init__(self, settings: Settings, linter: Linter) -> None:
        root = settings.working_directory
        cache = Cache(None if settings.cache is False else user_cache_folder())
        try:
            self.project = Project(root, settings.python, settings.script and os.path.abspath(settings.script), cache)
        except InterpreterError as error:
            raise UsageError(str(error)) from error
        packages = self.project.environment.package_dir
        self.finder = BaseFinder(packages, settings.python is not None, settings.base_path or ())
        self.rules = [rule for rule in all_rules().values() if settings.runs(rule.name, rule.topic)]
        self.new_scanner: Callable[[], Scanner] = lambda: Scanner(
            cache, bool(settings.full), linter.deadline, linter.progress
        )
        self.root = root
        self.forget(linter.buffers)

    def forget(self, buffers: Mapping[str, str]) -> None:
        self.loader = Loader(self.root, self.finder, buffers)
        self.scanner = self.new_scanner()


@dataclass
class Linter:
    """Reads each base, class and data file once. After configs or data change, call `refresh`."""

    settings: Settings = field(default_factory=Settings)
    buffers: Mapping[str, str] = field(default_factory=dict)
    """Texts, by absolute path, that stand in for config files."""
    progress: Progress | None = None
    deadline: float | None = None
    """On `time.monotonic()`: when scans of the data give up."""
    resolve: Callable[[Config, Settings], Config] | None = None
    """Replaces a config as it was read by the one that the real loader gives."""
    probe: Callable[[Experiment, Settings, Project], Experiment] | None = None
    """Adds what a real run shows to an experiment."""
    invocation: Invocation | None = None
    """The script that is running, if mmlint is called from one."""
    keep_experiments: bool = False

    def __post_init__(self) -> None:
        self.settings.validate()
        self._files = SettingsFiles()
        self._by_folder: dict[str, Settings] = {}
        self._scripts: dict[str, str | None] = {}
        self._workspaces: dict[Settings, _Workspace] = {}

    def refresh(self) -> None:
        """Read configs and data anew. The catalog, which is costly, is kept."""
        for workspace in self._workspaces.values():
            workspace.forget(self.buffers)

    def settings_for(self, path: str) -> Settings:
        folder = _folder_of(path if os.path.isabs(path) else os.path.abspath(path))
        if folder not in self._by_folder:
            settings = self.settings.over(self._files.nearest(folder))
            if settings.script is None and self.invocation is None:
                found = find_script(folder, settings.working_directory, self._scripts)
                settings = settings._replace(script=found if settings.checkpoint is None else tester_beside(found))
            self._by_folder[folder] = settings
        return self._by_folder[folder]

    def load(self, path: str, content: bytes | None = None) -> Config:
        settings = self.settings_for(path)
        named = named_toolbox(settings.framework or "")[0]
        generation = named.generation if named else None
        config = self._workspace(settings).loader.load(path, generation, settings.cfg_options, content)
        return self.resolve(config, settings) if self.resolve else config

    def describe(self, config: Config, release: str | None = None, *, testing: bool = False) -> Experiment:
        """With `testing`, as the test script would run it even though no checkpoint is named."""
        steps = self._describing(config, release, testing=testing)
        try:
            while True:
                next(steps)
        except StopIteration as end:
            run: Experiment = end.value
        return run

    def _describing(self, config: Config, release: str | None = None, *, testing: bool = False) -> Steps[Experiment]:
        settings = self.settings_for(config.path)
        workspace = self._workspace(settings)
        project, scanner = workspace.project, None if settings.data is False else workspace.scanner
        invocation = self.invocation or _invocation(settings, project.script, testing=testing)
        invocation = invocation._replace(gpus=settings.gpus, launcher=settings.launcher)
        toolbox, package = choose_toolbox(config, settings.framework, project, invocation.script)
        release = release or named_toolbox(settings.framework or "")[2]
        subject = Subject(config, toolbox, package, invocation, project, scanner, release)
        yield
        return (yield from toolbox.reader(subject).describe())

    def lint(self, paths: Sequence[str], *, only_configs: bool = False) -> Result:
        """Check files, and the training configs in folders. With `only_configs`, files are sifted like a folder's."""
        result = self.lint_configs(self.configs(paths, only_configs=only_configs))
        if not result.checked and not result.failures and not only_configs:
            raise UsageError(f"found no training config in {', '.join(paths)}")
        return result

    def lint_configs(self, configs: Iterable[Config]) -> Result:
        result = Result(texts={**self.buffers, COMMAND_LINE: "\n".join(self.settings.cfg_options)})
        shared: dict[object, list[Finding]] = {}
        for settings, alike in groupby(configs, lambda config: self.settings_for(config.path)):
            result.strict |= bool(settings.strict)
            while batch := list(islice(alike, _BATCH)):
                for finding in self._judge(batch, settings, result):
                    key = finding.rule, finding.at.span, finding.message, finding.level
                    shared.setdefault(key, []).append(finding)
        for first, *others in shared.values():
            also_in = dict.fromkeys(other.config for other in others if other.config != first.config)
            result.findings.append(replace(first, also_in=tuple(also_in)))
        return result

    def configs(self, paths: Sequence[str], *, only_configs: bool = False) -> Iterator[Config]:
        for path in paths:
            if not os.path.exists(path) and os.path.abspath(path) not in self.buffers:
                raise no_such_path(path)
        for path in dict.fromkeys(map(os.path.abspath, paths)):
            if os.path.isdir(path) or only_configs:
                from mmlint.engine.discovery import candidates, is_fragment

                inside = os.path.join(path, "config") if os.path.isdir(path) else path
                found = list(candidates(path, self.settings_for(inside).exclude or ()))
                yield from (config for config in starmap(self.load, found) if not is_fragment(config))
            else:
                yield self.load(path)

    def _workspace(self, settings: Settings) -> _Workspace:
        if settings not in self._workspaces:
            self._workspaces[settings] = _Workspace(settings, self)
        return self._workspaces[settings]

    def _try_test_split(self, run: Experiment, config: Config, found: list[Finding], result: Result) -> list[Finding]:
        """Training's own errors come first, and would be found again."""
        if any(finding.level is Severity.ERROR for finding in found):
            return []
        settings = self.settings_for(config.path)._replace(select=None)
        rules = [rule for rule in all_rules().values() if settings.runs(rule.name, rule.topic)]
        suppressions = read_suppressions(config.annotated)
        faults = [
            finding
            for finding in fold_consequences(apply_rules(rules, self.describe(config, testing=True), result).findings)
            if finding.level is Severity.ERROR
            and any(place.key and _is_test_setting(place.key) for place in finding.places)
            and not is_suppressed(finding, suppressions)
        ]
        return apply_rules([all_rules()[_TEST_SPLIT_RULE[0]]], replace(run, test_faults=faults), result).findings

    def _judge(self, configs: Sequence[Config], settings: Settings, result: Result) -> Iterator[Finding]:
        workspace, runs = self._workspace(settings), {}

        def reading(place: int, config: Config) -> Steps[None]:
            with _guarded(result, config):
                run = yield from self._describing(config)
                runs[place] = self.probe(run, settings, workspace.project) if self.probe else run

        for _ in zip_longest(*starmap(reading, enumerate(configs))):  # each round takes one step of every config
            pass
        read = [(configs[place], runs[place]) for place in sorted(runs)]
        for (config, run), said in zip(read, apply_to_each(workspace.rules, [run for _, run in read], result)):
            yield from self._conclude(config, run, *said, result)

    def _conclude(
        self, config: Config, run: Experiment, findings: list[Finding], skipped: list[Skipped], result: Result
    ) -> list[Finding]:
        with _guarded(result, config):
            findings = self._for_release(findings, config, run, result)
            runs = self.settings_for(config.path).runs
            if run.has_own_test_split and self.invocation is None and runs(*_TEST_SPLIT_RULE):
                findings += self._try_test_split(run, config, findings, result)
            skipped.extend(what_was_not(run))
            result.checked.append(what_was_checked(run))
            result.experiments.extend([run] if self.keep_experiments else [])
        result.skipped.extend(replace(entry, config=config.path) for entry in dict.fromkeys(skipped))
        suppressions = read_suppressions(config.annotated)
        told = fold_consequences([finding for finding in findings if not is_suppressed(finding, suppressions)])
        return sorted(told, key=lambda finding: (-finding.level.rank, finding.at.span.path, finding.at.span.line or 0))

    def _for_release(self, findings: list[Finding], config: Config, run: Experiment, result: Result) -> list[Finding]:
        rules = [all_rules()[name] for name in dict.fromkeys(f.rule for f in findings if f.level is not Severity.NOTE)]
        if not rules:
            return findings
        from mmlint.engine.releases import for_release

        return for_release(
            findings, run, lambda release: apply_rules(rules, self.describe(config, release), result).findings
        )


@functools.lru_cache(maxsize=2 * _BATCH)
def _folder_of(path: str) -> str:
    return os.path.dirname(os.path.normpath(path))


def _is_test_setting(key: KeyPath) -> bool:
    return str(key[1] if key[0] == "data" and key[1:] else key[0]).startswith("test")


def _invocation(settings: Settings, script: Script | None, *, testing: bool) -> Invocation:
    if not testing and settings.checkpoint is None:
        return Invocation(flags=Flags(settings.script_args or ()), script=script)
    # A project without a test script is taken to import for the test what it imports for training.
    if script and "test" not in os.path.basename(script.path or ""):
        script = script._replace(assignments=())
    flags = Flags(() if testing else settings.script_args or ())
    return Invocation(flags=flags, script=script, testing=True, checkpoint=settings.checkpoint)


@contextlib.contextmanager
def _guarded(result: Result, config: Config) -> Iterator[None]:
    try:
        yield
    except UsageError:
        raise
    except Exception:
        record_failure(result, config, "reading the experiment")


def no_such_path(path: str) -> UsageError:
    folder, name = os.path.split(os.path.normpath(path))
    matches = near_matches(name, os.listdir(folder or ".")) if os.path.isdir(folder or ".") else []
    meant = did_you_mean([os.path.join(folder, match) for match in matches])
    return UsageError(f"`{path}` does not exist" + (f"; {meant}" if meant else ""))
