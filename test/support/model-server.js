import { once } from "node:events";
import { createServer } from "node:http";
import { text as readText } from "node:stream/consumers";
import { WIRE_FORMATS } from "./model-wire.js";

const ANTHROPIC_KEY = "sk-ant-scripted";
const CHARACTERS_PER_TOKEN = 4;
const PASSES = { realDamage: true, onlyGuard: true, fragileCode: true, lightToKeep: true };
const FAILS = { realDamage: false, onlyGuard: false, fragileCode: false, lightToKeep: true };

/** A valid verdict. `fields` may set `action`, `coveredBy`, `mergeGroup`, `code` and the rest. */
export function verdict(test, fields = {}) {
  const { action = "keep" } = fields;
  const category = { keep: "valuable", merge: "literal-variants", rewrite: "weak-check" }[action];
  return {
    test,
    bar: action === "delete" ? FAILS : PASSES,
    reason: `The scripted model says ${action}.`,
    action,
    category: category ?? (fields.coveredBy ? "duplicate" : "trivial"),
    confidence: "high",
    ...fields,
  };
}

export const call = (name, input) => ({ name, input });
export const reportCall = (path, verdicts) => call("report_file", { path, verdicts });

/** A script that reports every file at once. `decide(id)` gives a verdict's fields; none keeps. */
export function judging(decide = () => undefined) {
  return ({ wanted }) => ({
    calls: Object.entries(wanted).map(([path, names]) =>
      reportCall(
        path,
        names.map((name) => verdict(name, decide(`${path}::${name}`))),
      ),
    ),
  });
}

/**
 * A model on 127.0.0.1 that answers as `script` says, over Anthropic Messages or Chat Completions.
 *
 * The script gets `{ index, turn, wanted, system, brief, tools, results, messages, key, body }`:
 * `index` counts all requests and `turn` one agent's, from 0; `wanted` maps each path to the tests
 * that need a verdict; `results` are the texts since the model last spoke. It returns, or resolves
 * to, `{ calls?, text?, usage?, cut? }`, or `{ status, headers?, message? }` for an HTTP error.
 */
export async function startModel(script = judging()) {
  const requests = [];
  const server = createServer(async (request, response) => {
    const { pathname } = new URL(request.url, "http://127.0.0.1");
    if (pathname === "/v1/models") return sendJson(response, 200, { data: [{ id: "scripted" }] });
    const wire = WIRE_FORMATS[pathname];
    if (!wire) return sendJson(response, 404, { error: { message: `No route ${pathname}` } });

    const seen = readRequest(wire, await readText(request));
    Object.assign(seen, { index: requests.length, key: wire.key(request.headers) });
    requests.push(seen);
    const reply = await script(seen);
    if (reply.status) {
      const error = { message: reply.message ?? "scripted failure" };
      return sendJson(response, reply.status, { type: "error", error }, reply.headers);
    }
    sendStream(response, wire, seen, reply);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const url = `http://127.0.0.1:${server.address().port}`;
  return {
    url,
    requests,
    /** For the Action's inputs. The key's form selects Anthropic Messages and a priced model. */
    apiKey: ANTHROPIC_KEY,
    baseUrl: url,
    /** For the CLI, by wire format. */
    env: { TESTS_DIET_API_KEY: ANTHROPIC_KEY, TESTS_DIET_BASE_URL: url },
    chatEnv: { TESTS_DIET_BASE_URL: `${url}/v1` },
    openAiEnv: { OPENAI_BASE_URL: `${url}/v1` },
    close() {
      server.closeAllConnections();
      server.close();
    },
  };
}

/** Starts a scripted model for one test, and points the repository's CLI at it. */
export async function useModel(t, repo, script, format = "env") {
  const model = await startModel(script);
  t.onTestFinished(model.close);
  Object.assign(repo.env, model[format]);
  return model;
}

function readRequest(wire, raw) {
  const body = JSON.parse(raw);
  const { system, tools, messages } = wire.read(body);
  const brief = messages.find(({ role }) => role === "user").text;
  const lastSpoke = messages.findLastIndex(({ role }) => role === "assistant");
  return {
    raw,
    body,
    system,
    tools,
    messages,
    brief,
    // Lazy, since only an audit's brief ends in this list.
    get wanted() {
      return JSON.parse(brief.slice(brief.lastIndexOf("\n")));
    },
    turn: messages.filter(({ role }) => role === "assistant").length,
    results: lastSpoke < 0 ? [] : messages.slice(lastSpoke + 1).flatMap(({ text }) => text || []),
  };
}

function sendStream(response, wire, seen, reply) {
  const calls = (reply.calls ?? []).map(({ name, input }, position) => ({
    id: `call_${seen.index}_${position}`,
    name,
    json: JSON.stringify(input),
  }));
  const tokens = (text) => Math.ceil(text.length / CHARACTERS_PER_TOKEN);
  const said = (reply.text ?? "") + calls.map(({ name, json }) => name + json).join("");
  seen.usage = { input: tokens(seen.raw), output: tokens(said), ...reply.usage };
  const events = wire.write({ text: reply.text, calls, usage: seen.usage, model: seen.body.model });
  response.writeHead(200, { "content-type": "text/event-stream" });
  if (reply.cut) response.write(events.slice(0, -2).join(""), () => response.destroy());
  else response.end(events.join(""));
}

function sendJson(response, status, value, headers) {
  response.writeHead(status, { "content-type": "application/json", ...headers });
  response.end(JSON.stringify(value));
}
