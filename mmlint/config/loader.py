"""Loading whole configs. One loader reads each base once, however many configs inherit it."""

from __future__ import annotations

import os
from typing import AbstractSet, Any, Mapping, Sequence

from mmlint.config.bases import CONFIG_SUFFIXES, BaseFinder
from mmlint.config.files import FileReader
from mmlint.config.generation import generation_of
from mmlint.config.inheritance import Dialect, Loaded, unknown_table
from mmlint.config.limits import MOST_BASE_DEPTH, Budget, LimitExceeded
from mmlint.config.node import Node
from mmlint.config.problems import LoadProblem, Unreadable
from mmlint.config.source import SourceText, read_text
from mmlint.config.values import Unknown, Value
from mmlint.findings import Finding, Span
from mmlint.records import dataclass, field, replace

_UNREAD = Unknown("the file cannot be read", computed=False)
_RESERVED = {1: ("filename", "text", "pretty_text"), 2: ("filename", "text", "pretty_text", "env_variables")}


@dataclass(frozen=True)
class Config:
    """A config merged with its bases and overrides."""

    path: str
    generation: int
    """1 for mmcv 1.x, 2 for mmengine."""
    root: Node
    problems: tuple[Finding, ...] = ()
    bases: Mapping[Span, str] = field(default_factory=dict)
    """Each entry that names a base, anywhere in the chain, and its file."""
    options: tuple[str, ...] = ()
    pure_python: bool = False
    annotated: Mapping[str, str] = field(default_factory=dict)
    """The text of each file in the chain that may hold a comment addressed to mmlint."""
    variables_read: AbstractSet[Span | None] = frozenset()
    """The definitions of the top-level names that their own file reads again."""
    unseen_bases: Mapping[Span, str] = field(default_factory=dict)
    """Each entry that names a base in a package that was not found, and that package."""

    @property
    def dumped(self) -> bool:
        """A training wrote it. It then holds the variables of all its bases, and no trace of their use."""
        launched = self.root["launcher"].given or self.root["gpu_ids"].given
        return launched and self.root["work_dir"].given and not self.bases and not self.variables_read

    def may_be_passed_on(self, variable: Node) -> bool:
        """In a dump, its value stands again under another key."""
        others = (node for top in self.root.children() if top.key != variable.key for node in top.walk())
        return self.dumped and any(len(node.key) > 1 and node.plain == variable.plain for node in others)

    def to_dict(self) -> dict[str, Any]:
        """What the framework's own `Config.fromfile` holds. A value that is not known is an `Unknown`."""
        return dict(self.root.plain)


class Loader:
    def __init__(self, root: str, finder: BaseFinder | None = None, buffers: Mapping[str, str] | None = None) -> None:
        """`root` is the training's working directory. `buffers` holds texts, by absolute path, that replace files."""
        self._root = root
        self._buffers = buffers or {}
        self._finder = replace(finder or BaseFinder(), is_file=self._is_file)
        self._bases: dict[tuple[str, Dialect], Loaded] = {}
        self._files: set[str] = set()
        self._at_hand: dict[str, bytes | None] = {}
        self._likely_generation = 2

    def load(
        self, path: str, generation: int | None = None, options: Sequence[str] = (), content: bytes | None = None
    ) -> Config:
        """`content` is the file's, if the caller has just read it."""
        path = os.path.abspath(os.path.expanduser(path))
        self._at_hand = {path: content}
        generation, loaded = (generation, self._read_as(path, generation)) if generation else self._detect(path)
        problems = list(loaded.problems)
        values = loaded.values.like(loaded.values)
        for name in loaded.imports:
            values.pop(name, None)
        for name in _RESERVED[generation]:
            if name in values:
                span = values[name].key_span or values[name].span
                problems.append(
                    LoadProblem.EVALUATION.at(span, f"KeyError: `{name}` is reserved", "rename it", key=(name,))
                )
        if options:
            from mmlint.config.options import apply_options

            values = apply_options(values, options, problems)
        root = Node(Value(values, Span(path)))
        return Config(
            path,
            generation,
            root,
            tuple(problems),
            loaded.bases,
            tuple(options),
            loaded.pure_python,
            loaded.annotated,
            loaded.variables_read,
            loaded.unseen_bases,
        )

    def _is_file(self, path: str) -> bool:
        if path not in self._files and (path in self._buffers or os.path.isfile(path)):
            self._files.add(path)
        return path in self._files

    def _detect(self, path: str) -> tuple[int, Loaded]:
        """The keys tell the generation, but reading them needs a dialect. The last config's is tried first."""
        readings: dict[int, Loaded] = {}
        told = None
        for tried in (self._likely_generation, 3 - self._likely_generation):
            loaded = readings[tried] = self._read_as(path, tried)
            only_mmengine = loaded.uses_read_base or (loaded.pure_python and not loaded.values.open)
            seen = 2 if only_mmengine else generation_of(loaded.values)
            if seen == tried and not (loaded.pure_python and generation_of(loaded.values) == 1):
                self._likely_generation = tried
                return tried, loaded
            # Another dialect would only spend as much again.
            if any(problem.rule == LoadProblem.LIMIT for problem in loaded.problems):
                return seen or tried, loaded
            told = told or seen
        # With no telling keys, the config gets the benefit of the doubt.
        told = told or min((2, 1), key=lambda generation: len(readings[generation].problems))
        return told, readings[told]

    def _read_as(self, path: str, generation: int) -> Loaded:
        dialect = Dialect.MMCV if generation == 1 else Dialect.MMENGINE
        # Many configs are also the bases of others. Only faults and pure Python make the two readings differ.
        known = self._bases.get((path, dialect))
        if known and not known.problems and path not in self._buffers:
            return known
        loaded = self._read((path,), dialect, Budget())
        if not loaded.problems and not loaded.pure_python and path not in self._buffers:
            self._bases[path, dialect] = loaded
        return loaded

    def _read(self, chain: tuple[str, ...], dialect: Dialect, budget: Budget) -> Loaded:
        def load_base(base: str, dialect: Dialect, span: Span) -> Loaded:
            if base in chain:
                names = " -> ".join(os.path.basename(file) for file in (*chain[chain.index(base) :], base))
                raise Unreadable(
                    LoadProblem.CYCLE.at(span, f"the config inherits from itself: {names}", "remove this base")
                )
            if len(chain) > MOST_BASE_DEPTH:
                raise LimitExceeded(f"bases are nested more than {MOST_BASE_DEPTH} deep", span)
            budget.spend(100, span)
            loaded = self._bases.get((base, dialect)) or self._read((*chain, base), dialect, budget)
            # A cycle or a spent budget says more about this chain than about the base.
            if not any(problem.rule in (LoadProblem.CYCLE, LoadProblem.LIMIT) for problem in loaded.problems):
                self._bases[base, dialect] = loaded
            return loaded

        path, result = chain[-1], Loaded(unknown_table(_UNREAD))
        try:
            if not path.endswith(CONFIG_SUFFIXES):
                message = "a config must be a .py, .json, .yaml or .yml file"
                raise Unreadable(
                    LoadProblem.SYNTAX.at(Span(path), message, "rename it, with the extension in lower case")
                )
            if (text := self._buffers.get(path)) is None:
                text = read_text(path, result.problems, self._at_hand.get(path))
            budget.spend_on_parsing(text, Span(path, 1, 1))
            source = SourceText(path, text, result.problems)
            if "mmlint" in text:
                result.annotated[path] = source.text
            FileReader(source, dialect, len(chain) > 1, self._finder, load_base, budget, self._root, result).read()
        except Unreadable as error:
            result.problems.append(error.finding)
        except LimitExceeded as limit:
            # A base that has spent the budget is the cause; its child only finds nothing left.
            if not any(problem.rule == LoadProblem.LIMIT for problem in result.problems):
                result.problems.append(LoadProblem.LIMIT.at(limit.span, str(limit), "mmlint reads no further"))
        except (RecursionError, MemoryError):
            result.problems.append(LoadProblem.LIMIT.at(Span(path, 1, 1), "the file is nested too deeply to be read"))
        return result
