import { expect, test } from "vitest";
import { loadCases } from "../support/cases.js";
import { createRepo } from "../support/repo.js";
import { outcomesOf } from "./support.js";

/** Here safety costs a test that a person would leave out. */
const WIDER = ["func-added-except", "import-shadows-stdlib", "proc-shell-reads-file"];
/** What a test that has never run leaves behind cannot be known beforehand. The full run shows it. */
const NEEDS_ALL = ["leak-from-new-test"];

const cases = loadCases("selection");

test.concurrent.for(cases)("$name", async ({ name, header, folder }, t) => {
  if (header("needs").includes("posix") && process.platform === "win32") t.skip("needs POSIX");
  const repo = createRepo(t, folder("before/"));
  if (header("needs").length === 0) repo.env.PYTEST_DISABLE_PLUGIN_AUTOLOAD = "1";
  expect((await repo.cli("record")).code).toBe(0);
  repo.write({
    ...folder("after/"),
    ...Object.fromEntries(header("delete").map((path) => [path, null])),
  });

  const cold = JSON.parse((await repo.cli("affected", "--json", "--out", "../no-map")).stdout);
  const { code, ran, failed } = await outcomesOf(
    repo,
    "test",
    ...(NEEDS_ALL.includes(name) ? ["--all"] : []),
  );

  expect(failed.toSorted()).toEqual(header("must").toSorted());
  expect(code).toBe(failed.length > 0 ? 1 : 0);
  if (!WIDER.includes(name)) expect(ran.filter((id) => header("spare").includes(id))).toEqual([]);
  const isSelectedCold = (id) =>
    cold.kind === "all" || cold.files?.some(({ path }) => id.startsWith(path));
  if (!name.startsWith("leak-")) expect(failed.filter((id) => !isSelectedCold(id))).toEqual([]);
});
