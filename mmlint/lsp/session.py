"""The open files, and what is wrong with them."""

from __future__ import annotations

import os
import re
import traceback
from typing import Callable, Iterator, Sequence

from mmlint.config import Config
from mmlint.config.problems import LoadProblem
from mmlint.engine import Failure, Linter, Settings, UsageError
from mmlint.engine.discovery import looks_like_config
from mmlint.lsp.background import DataChecks, Job
from mmlint.lsp.projects import Linters
from mmlint.lsp.reports import Report, check, combined
from mmlint.records import dataclass

_NAMES_BASES = re.compile(r"""^\ufeff?(?:_base_\s*[=:]|with read_base\()|"_base_"\s*:""", re.MULTILINE)
_SETTINGS_FILES = ("mmlint.toml", "pyproject.toml")


@dataclass
class Document:
    path: str
    uri: str
    content: str
    version: int | None
    is_config: bool = False
    """Once known, it stays so through the unreadable states that typing passes."""
    bases: frozenset[str] = frozenset()
    quick: Report | None = None
    data_check: tuple[Job, Report] | None = None
    trouble: str | None = None
    """Why it cannot be checked at all."""

    @property
    def report(self) -> Report | None:
        if self.quick is None or self.data_check is None:
            return self.quick and self.quick._replace(skipped=())
        job, with_data = self.data_check
        return combined(self.quick, job.without_data, with_data)

    def has(self, kind: LoadProblem) -> bool:
        return self.quick is not None and any(problem.rule == kind for problem in self.quick.config.problems)


class Session:
    def __init__(self, settings: Settings, folders: Sequence[str], data_checked: Callable[[Job, Report], None]) -> None:
        self.documents: dict[str, Document] = {}
        self.failures: list[Failure] = []
        """mmlint's own, until the server has logged them."""
        self._settings = settings._replace(data=False)
        self._data = DataChecks(settings, folders, data_checked)
        self._edited: set[str] = set()
        self.reset(folders)

    @property
    def texts(self) -> dict[str, str]:
        return {path: document.content for path, document in self.documents.items()}

    def linter(self, path: str) -> Linter:
        return self._linters.get(path, self.texts)

    def edit(self, path: str, uri: str, content: str, version: int | None) -> None:
        document = self.documents.setdefault(path, Document(path, uri, content, version))
        document.content, document.version = content, version
        self._edited.add(path)

    def close(self, path: str) -> None:
        self.documents.pop(path, None)
        self._data.cancel(path)
        self._edited.add(path)

    def catch_up(self) -> bool:
        """Check the edited files and their open children, without data. False if nothing was edited."""
        edited, self._edited = self._edited, set()
        for document in self._affected(edited):
            self._check(document)
        return bool(edited)

    def check_data(self, path: str) -> None:
        self.catch_up()
        for document in self._affected({path}):
            self._start_data_check(document)

    def files_changed(self, paths: Sequence[str]) -> None:
        """On disk. A config concerns only its children; any other file may be a module, settings or data."""
        configs = {
            path
            for document in self.documents.values()
            if document.is_config
            for path in (document.path, *document.bases)
        }
        others = [path for path in paths if path not in configs]
        if any(path.endswith(".py") or os.path.basename(path) in _SETTINGS_FILES for path in others):
            self.reset(self._folders)
        self._linters.forget_bases()
        self._edited.update(self.documents if others else paths)
        self._edited.update(path for path, document in self.documents.items() if document.has(LoadProblem.MISSING_BASE))
        affected = list(self._affected(self._edited))
        self.catch_up()
        for document in affected:
            self._start_data_check(document)

    def reset(self, folders: Sequence[str]) -> None:
        self._folders = folders
        self._linters = Linters(self._settings, folders)
        self._data.reset(folders)

    def take(self, job: Job, report: Report) -> None:
        """The result of a data check, unless its file has since been saved again or closed."""
        if self._data.is_latest(job):
            self.documents[job.path].data_check = job, report
            self.failures.extend(report.failures)

    def _start_data_check(self, document: Document) -> None:
        if document.quick:
            self._data.start(Job(document.path, self.texts, document.quick))

    def _affected(self, paths: set[str]) -> Iterator[Document]:
        return (document for document in self.documents.values() if paths & {document.path, *document.bases})

    def _check(self, document: Document) -> None:
        document.quick = document.trouble = None
        inherited = any(document.path in other.bases for other in self.documents.values())
        in_base_folder = "_base_" in document.path.split(os.sep) and document.path.endswith(".py")
        has_hint = looks_like_config(document.path, document.content.encode(errors="replace"))
        document.is_config |= inherited or in_base_folder or (has_hint and bool(_NAMES_BASES.search(document.content)))
        if not (document.is_config or has_hint):
            return
        try:
            linter = self._linters.for_edit(document.path, self.texts, document.bases)
            config = linter.load(document.path)
            document.is_config |= _is_whole(config)
            if document.is_config:
                document.quick = check(linter, config)
                # A file that does not parse names no bases, but will again.
                earlier = document.bases if document.has(LoadProblem.SYNTAX) else ()
                document.bases = frozenset(config.bases.values()).union(earlier)
                self.failures.extend(document.quick.failures)
        except UsageError as error:
            document.trouble = str(error)
        except Exception:
            document.trouble = "mmlint failed on this file; see its log"
            self.failures.append(Failure(document.path, "reading the config", traceback.format_exc()))


def _is_whole(config: Config) -> bool:
    """A script may well have a `model = dict(...)`, but hardly a typed model and its data as well."""
    root = config.root
    data = (root["data"]["train"], *(root[f"{split}_dataloader"]["dataset"] for split in ("train", "val", "test")))
    return root["model"]["type"].given and any(node.is_dict for node in data)
