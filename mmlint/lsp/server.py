"""The protocol: which message leads to which work."""

from __future__ import annotations

import asyncio
import contextlib
import os
from typing import Any, Sequence

from lsprotocol import types
from pygls.lsp.server import LanguageServer
from pygls.uris import to_fs_path

from mmlint import __version__
from mmlint.config import Config
from mmlint.engine import Settings
from mmlint.fixes.text import Text
from mmlint.lsp import navigation
from mmlint.lsp.actions import FIX_ALL, code_actions
from mmlint.lsp.background import Job
from mmlint.lsp.completion import complete
from mmlint.lsp.diagnostics import diagnostics
from mmlint.lsp.positions import Positions
from mmlint.lsp.reports import Report
from mmlint.lsp.session import Document, Session

# Edits that arrive within this time, or while a check runs, are checked together.
_PAUSE_SECONDS = 0.005
_WATCHED = ("**/*.py", "**/mmlint.toml", "**/pyproject.toml")


class Server(LanguageServer):
    session: Session

    def __init__(self, settings: Settings) -> None:
        super().__init__("mmlint", __version__, types.TextDocumentSyncKind.Full)
        self.settings = settings
        self._published: dict[str, tuple[int | None, list[types.Diagnostic]]] = {}

    def begin(self) -> None:
        loop = asyncio.get_running_loop()

        def data_checked(job: Job, report: Report) -> None:
            with contextlib.suppress(RuntimeError):  # the loop has closed
                loop.call_soon_threadsafe(self._take, job, report)

        self.session = Session(self.settings, self.folders, data_checked)

    @property
    def folders(self) -> list[str]:
        uris = [*self.workspace.folders, self.workspace.root_uri]
        return [path for uri in uris if uri and (path := _path(uri))]

    @property
    def positions(self) -> Positions:
        uris = {path: document.uri for path, document in self.session.documents.items()}
        return Positions(self.workspace.position_codec, self.session.texts, uris)

    def note_edit(self, uri: str) -> None:
        if path := _path(uri):
            document = self.workspace.get_text_document(uri)
            self.session.edit(path, uri, document.source, document.version)

    def catch_up(self) -> None:
        if self.session.catch_up():
            self.publish()

    def config_document(self, uri: str) -> Document | None:
        self.catch_up()
        document = self.session.documents.get(_path(uri) or "")
        return document if document and document.quick else None

    def publish(self) -> None:
        positions = self.positions
        current = {
            document.uri: (document.version, diagnostics(document, self.session, positions))
            for document in self.session.documents.values()
            if document.is_config or document.trouble
        }
        closed: dict[str, Any] = dict.fromkeys(self._published.keys() - current.keys(), (None, []))
        for uri, (version, found) in {**closed, **current}.items():
            if self._published.get(uri) != (version, found):
                self.text_document_publish_diagnostics(types.PublishDiagnosticsParams(uri, found, version))
        self._published = current
        while self.session.failures:
            self.window_log_message(
                types.LogMessageParams(types.MessageType.Error, self.session.failures.pop().traceback)
            )

    def _take(self, job: Job, report: Report) -> None:
        self.session.catch_up()
        self.session.take(job, report)
        self.publish()


def make_server(settings: Settings) -> Server:
    server = Server(settings)
    kinds: Sequence[str] = [types.CodeActionKind.QuickFix, FIX_ALL]
    features: list[tuple[str, Any, Any]] = [
        (types.INITIALIZED, None, _initialized),
        (types.TEXT_DOCUMENT_DID_OPEN, None, opened),
        (types.TEXT_DOCUMENT_DID_CHANGE, None, _changed),
        (types.TEXT_DOCUMENT_DID_SAVE, None, _saved),
        (types.TEXT_DOCUMENT_DID_CLOSE, None, _closed),
        (types.WORKSPACE_DID_CHANGE_WATCHED_FILES, None, _files_changed),
        (types.WORKSPACE_DID_CHANGE_WORKSPACE_FOLDERS, None, _folders_changed),
        (types.TEXT_DOCUMENT_CODE_ACTION, types.CodeActionOptions(code_action_kinds=kinds), _code_actions),
        (types.TEXT_DOCUMENT_HOVER, None, _hover),
        (types.TEXT_DOCUMENT_DEFINITION, None, _definition),
        (types.TEXT_DOCUMENT_COMPLETION, types.CompletionOptions(trigger_characters=["'", '"']), _completion),
    ]
    for method, options, handler in features:
        server.feature(method, options)(handler)
    return server


def _path(uri: str) -> str | None:
    """None for what is no file, such as an untitled buffer or one side of a diff."""
    path = to_fs_path(uri) if uri.startswith("file:") else None
    return path and os.path.abspath(path)


# pygls passes the server to a handler whose first parameter is named `ls`.
def _initialized(ls: Server, params: types.InitializedParams) -> None:
    ls.begin()
    workspace = ls.client_capabilities.workspace
    if workspace and workspace.did_change_watched_files and workspace.did_change_watched_files.dynamic_registration:
        options = types.DidChangeWatchedFilesRegistrationOptions(list(map(types.FileSystemWatcher, _WATCHED)))
        registration = types.Registration("mmlint-files", types.WORKSPACE_DID_CHANGE_WATCHED_FILES, options)
        ls.client_register_capability(types.RegistrationParams([registration]))


def opened(ls: Server, params: types.DidOpenTextDocumentParams) -> None:
    ls.note_edit(params.text_document.uri)
    ls.catch_up()
    ls.session.check_data(_path(params.text_document.uri) or "")


def _changed(ls: Server, params: types.DidChangeTextDocumentParams) -> None:
    ls.note_edit(params.text_document.uri)
    asyncio.get_running_loop().call_later(_PAUSE_SECONDS, ls.catch_up)


def _saved(ls: Server, params: types.DidSaveTextDocumentParams) -> None:
    if path := _path(params.text_document.uri):
        ls.session.files_changed([path])
        ls.publish()


def _closed(ls: Server, params: types.DidCloseTextDocumentParams) -> None:
    ls.session.close(_path(params.text_document.uri) or "")
    ls.catch_up()


def _files_changed(ls: Server, params: types.DidChangeWatchedFilesParams) -> None:
    # The editor tells of the saving of an open file itself.
    paths = [path for change in params.changes if (path := _path(change.uri)) and path not in ls.session.documents]
    if paths:
        ls.session.files_changed(paths)
        ls.publish()


def _folders_changed(ls: Server, params: types.DidChangeWorkspaceFoldersParams) -> None:
    ls.session.reset(ls.folders)
    ls.session.files_changed(list(ls.session.documents))
    ls.publish()


def _code_actions(ls: Server, params: types.CodeActionParams) -> list[types.CodeAction]:
    document = ls.config_document(params.text_document.uri)
    return list(code_actions(document, params, ls.session.linter(document.path), ls.positions)) if document else []


def _hover(ls: Server, params: types.HoverParams) -> types.Hover | None:
    asked = _asked(ls, params)
    found = navigation.hover(*asked, ls.session.linter(asked[0].path)) if asked else None
    if found is None:
        return None
    return types.Hover(types.MarkupContent(types.MarkupKind.Markdown, found[0]), ls.positions.range(found[1]))


def _definition(ls: Server, params: types.DefinitionParams) -> types.Location | None:
    asked = _asked(ls, params)
    span = navigation.definition(*asked, ls.session.linter(asked[0].path)) if asked else None
    return ls.positions.location(span) if span else None


def _completion(ls: Server, params: types.CompletionParams) -> list[types.CompletionItem]:
    document = ls.config_document(params.text_document.uri)
    if document is None:
        return []
    linter = ls.session.linter(document.path)
    return list(complete(document.path, document.content, params.position, linter, ls.positions))


def _asked(ls: Server, params: types.HoverParams | types.DefinitionParams) -> tuple[Config, int, int] | None:
    """The config, and the line and column as spans count them."""
    document = ls.config_document(params.text_document.uri)
    if document is None or document.quick is None:
        return None
    text = Text(document.content)
    line, column = text.position(ls.positions.offset(text, params.position))
    return document.quick.config, line + 1, column + 1
