// Times the Action's jobs on any local repository, against the GitHub stand-in.
// Usage: node bench/action.js REPOSITORY [PATCH...] [--python PATH] [--env NAME=VALUE]... [--show]
// Each patch becomes a pull request, which is tested, reviewed by the rules and pruned.
import { resolve } from "node:path";
import { parseArgs } from "node:util";
import { startGitHub } from "../test/support/github/index.js";

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    python: { type: "string" },
    env: { type: "string", multiple: true, default: [] },
    show: { type: "boolean" },
  },
});
const [repository, ...patches] = positionals.map((path) => resolve(path));
if (!repository) throw new Error("Give the folder of a git repository that has a pytest suite.");
const env = Object.fromEntries(values.env.map((pair) => pair.split(/=(.*)/)));

const cleanups = [];
const hub = await startGitHub({ onTestFinished: (cleanUp) => cleanups.push(cleanUp) });
const rows = [];

async function time(label, event, mode) {
  const job = await hub.run(event, { mode, python: values.python }, { env });
  const { verdict, "tests-run": tests, findings, commit } = job.outputs;
  const result = verdict ?? (findings ? `${findings} findings` : commit ? "committed" : "nothing");
  const seconds = Number(job.seconds.toFixed(2));
  rows.push({ job: `${label}: ${mode}`, seconds, tests, calls: job.calls.length, result });
  if (values.show) console.log(`\n=== ${label}: ${mode}\n${job.log}\n${job.summary}`);
  return job;
}

try {
  hub.store.git(["fetch", repository, "HEAD:refs/heads/main"]);
  await time("main", hub.event("workflow_dispatch"), "test");
  await time("no change", hub.openPull({}).event(), "test");
  for (const patch of patches) {
    const label = patch.split(/[\\/]/).at(-1);
    const pull = hub.openPull((repo) => void repo.git("apply", patch));
    const event = pull.event();
    await time(label, event, "test");
    const review = await time(label, event, "review");
    if (review.outputs.findings === "0") continue;
    if (values.show) for (const { body } of pull.threads()) console.log(body);
    await time(label, pull.comment("writer", "/tests-diet apply"), "apply");
    await time(`${label}, pruned`, pull.event(), "test");
  }
  console.table(rows);
} finally {
  for (const cleanUp of cleanups.reverse()) await cleanUp();
}
