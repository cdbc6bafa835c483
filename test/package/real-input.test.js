import { readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync, gzipSync } from "node:zlib";
import fc from "fast-check";
import { expect, test } from "vitest";
import { loadAudit } from "../../src/commands/audit-store.ts";
import { UserError } from "../../src/domain/errors.ts";
import { LIMITS } from "../../src/domain/limits.ts";
import { decodeMap } from "../../src/select/map/store.ts";
import { storeFindings } from "../support/edits.js";
import { DIST } from "../support/paths.js";
import { createRepo } from "../support/repo.js";
import { affectedFiles, testReport } from "../support/test-report.js";

const FEE = "def fee(grams):\n    return grams * 2\n";
const check = (name) => `\n\ndef ${name}():\n    assert fee(3) == 6\n`;
const TWINS = `from post import fee\n${check("test_fee")}${check("test_again")}`;
const PROJECT = {
  "post.py": FEE,
  "test_post.py": TWINS,
  "test_other.py": "def test_other():\n    import json\n",
};
const RULES_ONLY = { "tests-diet.config.json": '{ "evidenceSeconds": 0 }' };
const OVERSIZED = `${"#".repeat(LIMITS.sourceBytes)}\n`;

async function audited(repo) {
  const { stdout, stderr } = await repo.cli("audit", "--no-model", "--json");
  if (!stdout) throw new Error(`no audit: ${stderr}`);
  return JSON.parse(stdout);
}

test("a repository with no commits yet is tested, audited and edited", async (t) => {
  const repo = createRepo(t);
  repo.write({ ...PROJECT, ...RULES_ONLY });

  expect((await repo.cli("test")).stdout).toMatch(/^3 passed/);
  await audited(repo);
  await repo.cli("apply", "--force");

  expect(repo.read("test_post.py")).toBe(TWINS.replace(check("test_again"), ""));
});

test("the map follows Latin-1, binary and oversized files to the tests that use them", async (t) => {
  const latin = (word) =>
    Buffer.from(`# coding: latin-1\r\ndef word():\r\n\treturn "${word}"\r\n`, "latin1");
  const bytes = (last) => Buffer.from([0, 255, 254, last]);
  const repo = createRepo(t, {
    ...PROJECT,
    "größe.py": latin("é"),
    "my dätä/blob.bin": bytes(1),
    "test_word.py": 'from größe import word\ndef test_word():\n    assert word() == "é"\n',
    "test_blob.py": 'def test_blob():\n    assert open("my dätä/blob.bin", "rb").read()[3] == 1\n',
  });
  expect((await repo.cli("record")).code).toBe(0);

  repo.write({ "größe.py": latin("è"), "my dätä/blob.bin": bytes(2), "post.py": FEE + OVERSIZED });

  expect(await affectedFiles(repo)).toEqual(["test_blob.py", "test_post.py", "test_word.py"]);
});

test("an audit gives binary and oversized test files a notice, and leaves links and submodules", async (t) => {
  const repo = createRepo(t, {
    ...PROJECT,
    ...RULES_ONLY,
    "test_binary.py": Buffer.from([0, 255, 254]),
    "test_large.py": TWINS + OVERSIZED,
  });
  const library = createRepo(t, { "test_theirs.py": TWINS });
  repo.git("-c", "protocol.file.allow=always", "submodule", "add", library.root, "lib");
  symlinkSync("test_post.py", join(repo.root, "test_link.py"));
  repo.commit();

  const { findings, notices } = await audited(repo);

  const unreadable = notices.filter(({ category }) => category === "unreadable");
  expect(unreadable.map(({ path }) => path)).toEqual(["test_binary.py", "test_large.py"]);
  expect(findings.filter(({ path }) => path !== "test_post.py")).toEqual([]);
});

test("two runs at once each get their verdict, and leave a map that works", async (t) => {
  const repo = createRepo(t, PROJECT);

  const reports = await Promise.all([testReport(repo, "--all"), testReport(repo, "--all")]);
  repo.replace("post.py", "* 2", "* 3");

  expect(reports.map(({ code, run }) => [code, run.results.length])).toEqual([
    [0, 3],
    [0, 3],
  ]);
  const { stdout } = await repo.cli("affected", "--json");
  expect(JSON.parse(stdout)).toMatchObject({ basis: "map", files: [{ path: "test_post.py" }] });
});

test.skipIf(process.platform === "win32")(
  "an audit that finds no room keeps the stored findings",
  async (t) => {
    const tests = Array.from({ length: 50 }, (_, n) => [`${n}.test.js`, 'it("a", () => {});\n']);
    const repo = createRepo(t, Object.fromEntries(tests));
    await audited(repo);
    const stored = repo.read(".tests-diet/tests-diet.json");
    const limited = ["-c", 'ulimit -f 2; exec "$@"', "sh", process.execPath, join(DIST, "cli.js")];

    const { code, stderr } = await repo.run("sh", ...limited, "audit", "--no-model");

    expect([code, stderr]).toEqual([1, expect.stringContaining("Check free space")]);
    expect(repo.read(".tests-diet/tests-diet.json")).toBe(stored);
  },
);

test("a settings file past the limit is refused, and the limit is named", async (t) => {
  const repo = createRepo(t, PROJECT);
  repo.write({ "tests-diet.config.json": `{}${" ".repeat(LIMITS.sourceBytes)}` });

  const { code, stderr } = await repo.cli("affected");

  expect([code, stderr]).toEqual([1, expect.stringContaining("at most 8 MiB")]);
});

test("a map that unpacks past the limit is ignored", async (t) => {
  const repo = createRepo(t, PROJECT);
  await repo.cli("record");
  const content = gunzipSync(readFileSync(join(repo.root, ".tests-diet/map.bin")));
  // Gzip members may be joined, and JSON allows spaces, so only the size is wrong with this map.
  const header = content.indexOf("\n") + 1;
  const spaces = gzipSync(" ".repeat(2 ** 20));
  const padded = (mebibytes) =>
    Buffer.concat([
      gzipSync(content.subarray(0, header)),
      ...Array(mebibytes).fill(spaces),
      gzipSync(content.subarray(header)),
    ]);

  expect(decodeMap(padded(1))).toBeDefined();
  expect(decodeMap(padded(LIMITS.storedBytes / 2 ** 20))).toBeUndefined();
});

test("a stored audit with any value in any field is read as valid, or refused with a remedy", async (t) => {
  const repo = createRepo(t, { "a.test.js": 'it("a", () => {});\nit("b", () => {});\n' });
  await storeFindings(repo, ["a"]);
  const stateDir = join(repo.root, ".tests-diet");
  const report = loadAudit({ stateDir });
  const [finding] = report.findings;
  const damaged = (record) =>
    fc
      .tuple(fc.constantFrom(...Object.keys(record)), fc.jsonValue({ maxDepth: 2 }))
      .map(([key, value]) => ({ ...record, [key]: value }));
  const reports = fc.oneof(
    damaged(report),
    damaged(finding).map((one) => ({ ...report, findings: [one] })),
  );

  const property = fc.property(reports, (stored) => {
    writeFileSync(join(stateDir, "tests-diet.json"), JSON.stringify(stored));
    let findings;
    try {
      ({ findings } = loadAudit({ stateDir }));
    } catch (error) {
      return error instanceof UserError && error.message.includes("audit` again");
    }
    return findings.every(
      ({ path, startLine, reliesOn }) =>
        typeof path === "string" && Number.isInteger(startLine) && Array.isArray(reliesOn),
    );
  });
  fc.assert(property, { seed: 5, numRuns: 300 });
});
