// Counts requests and tokens per audited test, beside an agent that must fetch the same context.
// Usage: node bench/tokens.js REPOSITORY [audit flags, such as --python or --only]
// Like any audit, it runs the repository's pytest tests.
//
// Both are scripted, and share the prompt, tools, groups, verdicts and wire format. The baseline
// starts from the list of tests. It is as lucky as an agent can be: it reads all its tests in
// one turn, searches for exactly the right names in the next, reads only the lines it needs in a
// third, and reports in the fourth. It is not charged for rule findings or measurements.
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { call, judging, startModel } from "../test/support/model-server.js";
import { DIST } from "../test/support/paths.js";
import { run } from "../test/support/repo.js";

const CHARACTERS_PER_TOKEN = 4;
/** Anthropic's prices as multiples of plain input. */
const PRICE = { cacheRead: 0.1, cacheWrite: 1.25, output: 5 };
const SECTION = /^## (Code in|Similar test|Tests in) (.+)\n(`{3,})\n([\s\S]*?)\n\3$/gm;
const LEFT_OUT = /\[left out from line \d+\]/;
const LINES_PER_READ = 600;
const PIECE = /^\[line (\d+).*\]\n/m;
const LINE_ABOVE_NAME = /^\s*(@|#|\/\/|\/?\*|$)/;

const [repository, ...flags] = process.argv.slice(2);
if (!repository) throw new Error("Usage: node bench/tokens.js REPOSITORY [audit flags]");

/** The code and similar tests that a brief holds, each with the text that finds it. */
function contextOf(brief) {
  const describe = (path, code, startLine) => {
    const lines = code.split("\n");
    const header = lines.find((line) => !LINE_ABOVE_NAME.test(line)) ?? lines[0];
    return { path, startLine, length: lines.length, text: header.trim().slice(0, 60) };
  };
  return [...brief.matchAll(SECTION)].flatMap(([, kind, title, , body]) => {
    if (kind === "Tests in") return [];
    if (kind === "Similar test") return [describe(title.split("::")[0], body)];
    const [, ...parts] = body.split(PIECE);
    return parts.flatMap((line, index) =>
      index % 2 === 0 ? [describe(title, parts[index + 1].trimEnd(), Number(line))] : [],
    );
  });
}

/** Reads of exactly the lines of each test file that a brief shows, in pieces that the tool allows. */
function testReadsOf(brief) {
  return [...brief.matchAll(SECTION)].flatMap(([, kind, path, , body]) => {
    if (kind !== "Tests in") return [];
    const text = readFileSync(join(repository, path), "utf8").replaceAll("\r\n", "\n");
    let cursor = 0;
    return body.split(LEFT_OUT).flatMap((piece) => {
      cursor = Math.max(cursor, text.indexOf(piece.trim(), cursor));
      const first = text.slice(0, cursor).split("\n").length;
      const last = first + piece.trim().split("\n").length - 1;
      const reads = [];
      for (let startLine = first; piece.trim() && startLine <= last; startLine += LINES_PER_READ) {
        const endLine = Math.min(last, startLine + LINES_PER_READ - 1);
        reads.push(call("read_file", { path, startLine, endLine }));
      }
      return reads;
    });
  });
}

function baseline(request) {
  const context = contextOf(request.brief);
  const found = request.results.flatMap((result) => result.split("\n"));
  const read = ({ path, startLine, length, text }) => {
    const match = found.find((line) => line.startsWith(`${path}:`) && line.includes(text));
    const start = startLine ?? Number.parseInt(match?.slice(path.length + 1) ?? "1", 10);
    return call("read_file", { path, startLine: start, endLine: start + length - 1 });
  };
  const searches = new Map(context.map(({ path, text }) => [path + text, { text, under: path }]));
  const turns = [
    testReadsOf(request.brief),
    [...searches.values()].map((input) => call("search", input)),
    context.map(read),
  ].filter((calls) => calls.length > 0);
  return request.turn < turns.length ? { calls: turns[request.turn] } : judging()(request);
}

/** `unseen(request)` is the part of a request that this agent is not charged for. */
async function measure(script, unseen) {
  const model = await startModel(script);
  const out = mkdtempSync(join(tmpdir(), "tests-diet-"));
  const args = [join(DIST, "cli.js"), "audit", "--json", "--out", out, ...flags];
  const env = { ...process.env, ...model.env };
  const { stdout, stderr } = await run(process.execPath, args, { cwd: repository, env });
  model.close();
  rmSync(out, { recursive: true });
  if (!stdout || JSON.parse(stdout).files.some((file) => file.unaudited)) throw new Error(stderr);
  for (const problem of JSON.parse(stdout).problems ?? []) console.error(problem);

  const totals = { tests: 0, requests: 0, tokens: 0, cached: 0 };
  const sentBefore = new Map();
  for (const request of model.requests) {
    const input =
      request.usage.input - JSON.stringify(unseen(request)).length / CHARACTERS_PER_TOKEN;
    const repeated = sentBefore.get(request.brief) ?? 0;
    sentBefore.set(request.brief, input);
    if (request.turn === 0) totals.tests += Object.values(request.wanted).flat().length;
    totals.requests += 1;
    totals.tokens += input + request.usage.output;
    totals.cached +=
      repeated * PRICE.cacheRead +
      (input - repeated) * PRICE.cacheWrite +
      request.usage.output * PRICE.output;
  }
  return totals;
}

const ours = await measure(judging(), () => "");
const theirs = await measure(baseline, ({ brief }) => brief.slice(0, brief.lastIndexOf("\n")));
const row = (field) => ({
  "tests-diet": Number((ours[field] / ours.tests).toPrecision(3)),
  "scripted baseline": Number((theirs[field] / theirs.tests).toPrecision(3)),
  ratio: Number((ours[field] / theirs[field]).toFixed(2)),
});
console.log(`${ours.tests} tests; a token is ${CHARACTERS_PER_TOKEN} characters on the wire`);
console.table({
  "requests per test": row("requests"),
  "tokens per test": row("tokens"),
  "price per test with prompt caching, in input tokens": row("cached"),
});
