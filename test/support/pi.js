import { execFileSync, spawn } from "node:child_process";
import { EventEmitter, once } from "node:events";
import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { createInterface } from "node:readline";
import { startModel } from "./model-server.js";
import { CHECKOUT } from "./paths.js";
import { needProgram } from "./programs.js";

const PI_CLI = join(CHECKOUT, "node_modules/@earendil-works/pi-coding-agent/dist/bundle/cli.js");

/** pi needs Node 22.19. This is the first such Node among the running one and those on PATH. */
export function findNodeForPi() {
  const onPath = process.env.PATH.split(delimiter).flatMap((folder) =>
    ["node", "node.exe"].map((name) => join(folder, name)),
  );
  return [process.execPath, ...onPath].filter(existsSync).find((node) => {
    const version = execFileSync(node, ["--version"], { encoding: "utf8" });
    return version.localeCompare("v22.19", "en", { numeric: true }) >= 0;
  });
}

export const needNodeForPi = (t) => needProgram(t, "Node 22.19 or later", findNodeForPi() ?? "");

/** Runs `pi install`, for the user whose home folder `env` names. */
export function installInPi(node, source, options) {
  execFileSync(node, [PI_CLI, "install", source], { ...options, stdio: "pipe" });
}

/** The real pi in RPC mode. Its model makes whichever tool calls `use` is given. */
export async function startPi(node, { cwd, env, args = [] }) {
  let pending;
  const model = await startModel(() => {
    const calls = pending;
    pending = undefined;
    return calls ? { calls } : { text: "Done." };
  });
  const agentDir = join(env.HOME, ".pi", "agent");
  mkdirSync(agentDir, { recursive: true });
  const { baseUrl, apiKey } = model;
  const scripted = { baseUrl, apiKey, api: "anthropic-messages", models: [{ id: "scripted" }] };
  writeFileSync(join(agentDir, "models.json"), JSON.stringify({ providers: { scripted } }));

  const flags = ["--mode", "rpc", "--offline", "--no-session", "--model", "scripted/scripted"];
  const child = spawn(node, [PI_CLI, ...flags, ...args], {
    cwd,
    env,
    stdio: ["pipe", "pipe", "inherit"],
  });
  const closed = once(child, "close");
  const records = [];
  const events = new EventEmitter();
  createInterface(child.stdout).on("line", (line) => {
    const record = JSON.parse(line);
    records.push(record);
    events.emit(record.type === "response" ? record.command : record.type, record);
  });

  async function next(event) {
    const exit = closed.then(() => Promise.reject(new Error(`pi ended before ${event}`)));
    return (await Promise.race([once(events, event), exit]))[0];
  }
  async function send(type, fields) {
    child.stdin.write(`${JSON.stringify({ type, ...fields })}\n`);
    return (await next(type)).data;
  }
  /** One turn of tool calls, each `{ name, input }`. Resolves to what the model is shown. */
  async function turn(...calls) {
    pending = calls.length > 0 ? calls : undefined;
    await Promise.all([next("agent_settled"), send("prompt", { message: "Go on." })]);
    return model.requests.at(-1);
  }
  return {
    child,
    records,
    send,
    turn,
    use: async (name, input = {}) => (await turn({ name, input })).results.join("\n"),
    async close() {
      child.stdin.end();
      await closed;
      model.close();
    },
  };
}
