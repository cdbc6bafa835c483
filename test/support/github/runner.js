import { execFileSync } from "node:child_process";
import { randomUUID } from "node:crypto";
import { mkdirSync, mkdtempSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { parse } from "yaml";
import { run } from "../repo.js";
import { runtimeToken } from "./results.js";
import { ACTIONS_BOT, REPOSITORY } from "./store.js";

const READ_ONLY = { contents: "read" };
const REVIEWING = { contents: "read", "pull-requests": "write" };
const COMMITTING = { contents: "write", "pull-requests": "write" };

/** The documented layout: each job's permissions, and whether it checks the repository out. */
const JOBS = {
  review: { permissions: REVIEWING, checkout: false },
  apply: { permissions: COMMITTING, checkout: false },
  gate: { permissions: {}, checkout: false },
  audit: { permissions: READ_ONLY, checkout: false },
  verify: { permissions: { contents: "read", "pull-requests": "read" } },
  publish: { permissions: { ...COMMITTING, issues: "write" }, checkout: false },
};

/** The variables that tell a step where GitHub is and which run it belongs to. */
export function runnerVariables({ url }, event) {
  return {
    GITHUB_SERVER_URL: "http://github.localhost",
    GITHUB_API_URL: `${url}/api/v3`,
    GITHUB_GRAPHQL_URL: `${url}/api/graphql`,
    GITHUB_REPOSITORY: REPOSITORY,
    GITHUB_RUN_ID: String(event.runId),
    ACTIONS_CACHE_SERVICE_V2: "true",
    ACTIONS_RESULTS_URL: `${url}/`,
    ACTIONS_RUNTIME_TOKEN: runtimeToken({ ...event, event: event.name }),
  };
}

export function issueToken(store, permissions, login = ACTIONS_BOT) {
  const token = `ghs_${randomUUID()}.${randomUUID()}`;
  store.tokens.set(token, { login, permissions });
  return token;
}

/** Runs the Action as one job on a fresh machine, as GitHub's runner would. */
export async function runJob(
  { store, server, scratch, env, actionFolder },
  event,
  inputs,
  options,
) {
  const job = { permissions: READ_ONLY, checkout: true, ...JOBS[inputs.mode], ...options };
  const scopes = Object.entries(job.permissions);
  const granted = scopes.map(([scope, level]) => [scope, event.readOnly ? "read" : level]);
  const token = issueToken(store, Object.fromEntries(granted), job.login);

  const machine = mkdtempSync(join(scratch, "job-"));
  const [workspace, temp] = ["workspace", "temp"].map((name) => join(machine, name));
  for (const folder of [workspace, temp]) mkdirSync(folder);
  if (job.checkout) checkOut(store, workspace, event.sha, env);
  const file = (name, content = "") => {
    writeFileSync(join(temp, name), content);
    return join(temp, name);
  };

  const metadata = parse(readFileSync(join(actionFolder, "action.yml"), "utf8"));
  const files = { GITHUB_OUTPUT: file("output"), GITHUB_STEP_SUMMARY: file("summary") };
  const [firstCall, started] = [server.calls.length, performance.now()];
  const { code, stdout, stderr } = await run(
    process.execPath,
    [join(actionFolder, metadata.runs.main)],
    {
      cwd: workspace,
      env: {
        ...env,
        ...runnerVariables(server, event),
        ...inputVariables(metadata, { "github-token": token, ...inputs }),
        ...files,
        GITHUB_EVENT_NAME: event.name,
        GITHUB_EVENT_PATH: file("event.json", JSON.stringify(event.payload)),
        GITHUB_SHA: event.sha,
        GITHUB_REF: event.ref,
        GITHUB_ACTOR: event.actor,
        GITHUB_TRIGGERING_ACTOR: event.actor,
        GITHUB_WORKSPACE: workspace,
        RUNNER_TEMP: temp,
        ...job.env,
      },
    },
  );
  if (server.violations.length > 0) throw new Error(server.violations.join("\n"));
  return {
    code,
    token,
    workspace,
    seconds: (performance.now() - started) / 1000,
    calls: server.calls.slice(firstCall),
    summary: readFileSync(files.GITHUB_STEP_SUMMARY, "utf8"),
    outputs: readOutputs(metadata, readFileSync(files.GITHUB_OUTPUT, "utf8")),
    ...readLog(stdout + stderr),
  };
}

/** What actions/checkout leaves by default: one commit, and no branch. */
function checkOut(store, cwd, sha, env) {
  const git = (...args) => execFileSync("git", args, { cwd, env, stdio: "pipe" });
  git("init");
  git("fetch", "--depth=1", pathToFileURL(store.bare).href, sha);
  git("checkout", "--detach", sha);
}

function inputVariables(metadata, given) {
  const unknown = Object.keys(given).find((name) => !(name in metadata.inputs));
  if (unknown) throw new Error(`action.yml has no input ${unknown}`);
  return Object.fromEntries(
    Object.entries(metadata.inputs).map(([name, input]) => [
      `INPUT_${name.toUpperCase()}`,
      String(given[name] ?? input.default ?? ""),
    ]),
  );
}

function readOutputs(metadata, text) {
  const outputs = [...text.matchAll(/^(.+)<<(\S+)\r?\n([\s\S]*?)\r?\n\2$/gm)];
  const unknown = outputs.find(([, name]) => !(name in metadata.outputs));
  if (unknown) throw new Error(`action.yml has no output ${unknown[1]}`);
  return Object.fromEntries(outputs.map(([, name, , value]) => [name, value]));
}

/** `commands` are those that the runner would obey. `log` is the rest, with nothing masked. */
function readLog(output) {
  const commands = [];
  const lines = [];
  let resumeOn;
  for (const line of output.split(/\r\n?|\n/)) {
    const match =
      /^\s*::([\w-]+)(?: (.*?))?::(.*)$/.exec(line) ?? /##\[([\w-]+)(.*?)\](.*)/.exec(line);
    const [, name, properties = "", message] = match ?? [];
    if (resumeOn && name === resumeOn) resumeOn = undefined;
    else if (resumeOn || !name) lines.push(line);
    else if (name === "stop-commands") resumeOn = message;
    else if (name !== "debug" && name !== "add-mask") {
      commands.push({ name, properties, message });
      lines.push(`${name}: ${message.replaceAll("%0A", "\n")}`);
    }
  }
  return { commands, log: lines.join("\n") };
}
