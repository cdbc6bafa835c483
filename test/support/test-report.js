/** Runs `tests-diet test --json` and adds the exit code and each test's outcome to its report. */
export async function testReport(repo, ...args) {
  const { code, stdout, stderr } = await repo.cli("test", "--json", ...args);
  if (!stdout) throw new Error(`no report: ${stderr}`);
  const report = JSON.parse(stdout);
  const outcomes = Object.fromEntries(report.run.results.map(({ id, outcome }) => [id, outcome]));
  return { ...report, code, outcomes };
}

/** The files that `tests-diet affected` lists, or "all" or "none". */
export async function affectedFiles(repo, ...args) {
  const { stdout, stderr } = await repo.cli("affected", "--json", ...args);
  if (!stdout) throw new Error(`no selection: ${stderr}`);
  const { kind, files } = JSON.parse(stdout);
  return kind === "some" ? files.map(({ path }) => path) : kind;
}

/** A test file in which each of these tests passes. */
export function passing(...names) {
  return names.map((name) => `def ${name}():\n    assert True\n`).join("\n");
}
