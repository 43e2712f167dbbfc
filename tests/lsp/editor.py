"""A user at an editor, played through pytest-lsp's client."""

import asyncio
import contextlib
import sys

from lsprotocol import types
from pytest_lsp import client_capabilities, make_test_lsp_client

from tests.mmlab.installation import CHECKOUT

PATIENCE_SECONDS = 60


@contextlib.asynccontextmanager
async def running_server(folder, *options, env=None):
    client = make_test_lsp_client()
    await client.start_io(sys.executable, "-m", "mmlint", "server", *options, cwd=CHECKOUT, env=env)
    capabilities = client_capabilities("visual-studio-code")
    capabilities.workspace.did_change_watched_files = None  # this client cannot register them
    await client.initialize_session(types.InitializeParams(capabilities, root_uri=folder.as_uri()))
    try:
        yield client
    finally:
        await client.shutdown_session()
        await client.stop()


def position(text, offset):
    lines = text[:offset].split("\n")
    return types.Position(len(lines) - 1, len(lines[-1].encode("utf-16-le")) // 2)


def offset(text, place):
    lines = text.split("\n")
    before = lines[place.line].encode("utf-16-le")[: 2 * place.character].decode("utf-16-le")
    return sum(len(line) + 1 for line in lines[: place.line]) + len(before)


class Buffer:
    def __init__(self, client, path, text=None):
        self.client, self.path, self.uri, self.version = client, path, path.as_uri(), 1
        self.text = path.read_text(encoding="utf-8") if text is None else text
        self.name = types.TextDocumentIdentifier(self.uri)
        item = types.TextDocumentItem(self.uri, "python", self.version, self.text)
        client.text_document_did_open(types.DidOpenTextDocumentParams(item))

    def type(self, text):
        self.text, self.version = text, self.version + 1
        name = types.VersionedTextDocumentIdentifier(version=self.version, uri=self.uri)
        change = types.TextDocumentContentChangeWholeDocument(text)
        self.client.text_document_did_change(types.DidChangeTextDocumentParams(name, [change]))

    def save(self):
        self.path.write_bytes(self.text.encode())
        self.client.text_document_did_save(types.DidSaveTextDocumentParams(self.name))

    def close(self):
        self.client.text_document_did_close(types.DidCloseTextDocumentParams(self.name))

    async def problems(self):
        """The errors and warnings once the server has dealt with every edit so far."""
        # Any request makes the server catch up. One about no open file has no further effect.
        nothing = types.TextDocumentIdentifier("untitled:nothing")
        await self.client.text_document_hover_async(types.HoverParams(nothing, types.Position(0, 0)))
        found = self.client.diagnostics.get(self.uri, ())
        return [entry for entry in found if entry.severity <= types.DiagnosticSeverity.Warning]

    async def rules(self):
        return [entry.code for entry in await self.problems()]

    async def until(self, rules):
        """Waits for a background check."""
        for _ in range(PATIENCE_SECONDS * 20):
            if await self.rules() == rules:
                return await self.problems()
            await asyncio.sleep(0.05)
        raise AssertionError(f"expected {rules}, but there is {await self.problems()}")

    def marked(self, stretch):
        return self.text[offset(self.text, stretch.start) : offset(self.text, stretch.end)]

    def at(self, words):
        return position(self.text, self.text.index(words) + 1)

    async def hover(self, words):
        answer = await self.client.text_document_hover_async(types.HoverParams(self.name, self.at(words)))
        return answer and answer.contents.value

    async def definition(self, words):
        return await self.client.text_document_definition_async(types.DefinitionParams(self.name, self.at(words)))

    async def completions(self, text):
        """With the cursor at the `|`."""
        self.type(text.replace("|", ""))
        params = types.CompletionParams(self.name, position(text, text.index("|")))
        return {item.label: item for item in await self.client.text_document_completion_async(params)}

    async def actions(self, stretch, only=None):
        params = types.CodeActionParams(self.name, stretch, types.CodeActionContext([], only))
        return await self.client.text_document_code_action_async(params)

    def apply(self, action):
        (edit,) = action.edit.changes[self.uri]
        start, end = (offset(self.text, place) for place in (edit.range.start, edit.range.end))
        self.type(self.text[:start] + edit.new_text + self.text[end:])
