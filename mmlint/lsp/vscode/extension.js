// Starts `mmlint server` as if the interpreter that is selected in the Python extension were activated.
"use strict";

const { execFile } = require("node:child_process");
const os = require("node:os");
const path = require("node:path");
const vscode = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

const LOOKS_LIKE_CONFIG = /^(_base_\s*=|model\s*=\s*dict\(|with read_base\()/m;
const PROBE_MILLISECONDS = 60_000;

let log, client, pythonEnvironments;
let lastRestart = Promise.resolve();
/** Why no server runs, until the user has been told. */
let trouble;

async function activate(context) {
  log = vscode.window.createOutputChannel("mmlint");
  const python = vscode.extensions.getExtension("ms-python.python");
  pythonEnvironments = await python?.activate().then(
    (api) => api.environments,
    (error) => log.appendLine(`The Python extension did not start: ${error}`),
  );
  context.subscriptions.push(
    log,
    vscode.commands.registerCommand("mmlint.restart", restart),
    vscode.workspace.onDidChangeConfiguration((change) => change.affectsConfiguration("mmlint") && restart()),
    vscode.workspace.onDidOpenTextDocument(tellOfTrouble),
    ...(pythonEnvironments ? [pythonEnvironments.onDidChangeActiveEnvironmentPath(restart)] : []),
  );
  await restart();
}

function restart() {
  lastRestart = lastRestart
    .then(deactivate)
    .then(start)
    .catch((error) => log.appendLine(String(error)));
  return lastRestart;
}

async function deactivate() {
  const running = client;
  client = trouble = undefined;
  if (running?.isRunning()) await running.dispose();
}

async function start() {
  const folder = vscode.workspace.workspaceFolders?.[0]?.uri;
  const settings = vscode.workspace.getConfiguration("mmlint");
  const interpreter = await selectedInterpreter(folder);
  const args = ["server", ...settings.get("arguments")];
  const options = { cwd: folder?.fsPath, env: activated(interpreter) };
  const named = settings.get("path").replace(/^~(?=[\\/])/, os.homedir()).replace("${workspaceFolder}", options.cwd);

  const refusals = [];
  for (const command of named ? [named] : likelyPrograms(interpreter)) {
    const refusal = await probe(command, args, options);
    if (!refusal) {
      log.appendLine(`Starting ${command}; the selected interpreter is ${interpreter ?? "none"}`);
      const documentSelector = ["python", "yaml", "json"].map((language) => ({ scheme: "file", language }));
      client = new LanguageClient("mmlint", "mmlint", { command, args, options }, { documentSelector, outputChannel: log });
      return client.start();
    }
    log.appendLine(`${command}: ${refusal.text}`);
    if (refusal.exists) refusals.push(`${command} does not start: ${refusal.text.split("\n").at(-1)}`);
  }
  const missing = named
    ? `The setting mmlint.path names ${named}, which does not exist.`
    : "mmlint is not installed for the selected interpreter, nor on PATH. In a clone of mmlint, run: pipx install '.[lsp]'";
  trouble = refusals[0] ?? missing;
  vscode.workspace.textDocuments.forEach(tellOfTrouble);
}

async function selectedInterpreter(folder) {
  const selected = pythonEnvironments?.getActiveEnvironmentPath(folder);
  return selected && (await pythonEnvironments.resolveEnvironment(selected))?.executable.uri?.fsPath;
}

/** Unlike `--python`, this leaves the last word to the project's settings file. */
function activated(interpreter) {
  if (!interpreter) return process.env;
  const folder = path.dirname(interpreter);
  return { ...process.env, VIRTUAL_ENV: /^(bin|Scripts)$/.test(path.basename(folder)) ? path.dirname(folder) : folder };
}

function likelyPrograms(interpreter) {
  // Conda on Windows keeps its interpreter one level above the scripts.
  const beside = interpreter ? ["", "Scripts"].map((name) => path.join(path.dirname(interpreter), name, "mmlint")) : [];
  return [...beside, "mmlint", path.join(os.homedir(), ".local", "bin", "mmlint")];
}

/** Why a program cannot serve, if it cannot. With its input closed, a sound server ends at once and well. */
function probe(command, args, options) {
  return new Promise((resolve) => {
    const child = execFile(command, args, { ...options, timeout: PROBE_MILLISECONDS }, (error, _, stderr) =>
      resolve(error && { exists: error.code !== "ENOENT", text: stderr.trim() || error.message }),
    );
    child.stdin?.end();
  });
}

/** Once, and only when a config is open: most Python projects have no use for mmlint. */
async function tellOfTrouble(document) {
  if (!trouble || document.languageId !== "python" || !LOOKS_LIKE_CONFIG.test(document.getText())) return;
  const message = `Configs are not being checked. ${trouble}`;
  trouble = undefined;
  const actions = {
    "Try Again": restart,
    "Set Path": () => vscode.commands.executeCommand("workbench.action.openSettings", "mmlint.path"),
    "Show Log": () => log.show(),
  };
  actions[await vscode.window.showErrorMessage(message, ...Object.keys(actions))]?.();
}

module.exports = { activate, deactivate };
