// Discovers a repository's tests, deletes some in a copy, and checks that exactly the others remain.
// Usage: node bench/languages.js REPOSITORY [--every N] [--build COMMAND]
//
// A scripted model says to delete every Nth test (default 2). COMMAND then runs in the copy.
import { resolve } from "node:path";
import { parseArgs } from "node:util";
import { withCleanup } from "../test/support/cleanup.js";
import { judging, useModel } from "../test/support/model-server.js";
import { createRepo, run } from "../test/support/repo.js";

const options = { every: { type: "string", default: "2" }, build: { type: "string" } };
const { values, positionals } = parseArgs({ options, allowPositionals: true });
if (positionals.length !== 1)
  throw new Error("Usage: node bench/languages.js REPOSITORY [--every N] [--build COMMAND]");

async function discover(repo) {
  const { files } = JSON.parse((await repo.cli("plan", "--json")).stdout);
  const ids = files.flatMap(({ path, cases }) => cases.map(({ name }) => `${path}::${name}`));
  return { files, ids };
}

/** Deleting a test renumbers those of the same name after it. */
const unnumbered = (ids) => ids.map((id) => id.replace(/ #\d+$/, "")).join("\n");

await withCleanup(async (t) => {
  const repo = createRepo(t);
  repo.git("pull", "--quiet", "--update-shallow", resolve(positionals[0]));
  const before = await discover(repo);
  const wanted = new Set(before.ids.filter((_, index) => index % Number(values.every) === 0));
  await useModel(
    t,
    repo,
    judging((id) => (wanted.has(id) ? { action: "delete" } : undefined)),
  );

  await repo.cli("audit");
  const { applied, skipped } = JSON.parse((await repo.cli("delete", "--all", "--json")).stdout);
  const deleted = new Set(applied.map(({ test }) => test));
  const after = await discover(repo);
  const build = values.build && (await run(values.build, [], { cwd: repo.root, shell: true }));

  const isIntact =
    unnumbered(after.ids) === unnumbered(before.ids.filter((id) => !deleted.has(id)));
  console.log({
    languages: [...new Set(before.files.map(({ language }) => language))],
    files: before.files.length,
    tests: before.ids.length,
    deleted: deleted.size,
    refused: skipped.length,
    othersIntact: isIntact,
    ...(build && { build: build.code === 0 ? "passed" : build.stdout + build.stderr }),
  });
  process.exitCode = isIntact && !build?.code ? 0 : 1;
});
