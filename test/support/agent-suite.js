import { useModel } from "./model-server.js";
import { createRepo } from "./repo.js";

/** JavaScript, so that an audit of it starts no pytest. */
export function moduleWithTests(name) {
  return {
    [`src/${name}.js`]: `export function ${name}Total(items) {\n  return items.length * 7;\n}\n`,
    [`test/${name}.test.js`]: `import { expect, test } from "vitest";
import { ${name}Total } from "../src/${name}.js";

test("empty", () => {
  expect(${name}Total([])).toBe(0);
});

test("full", () => {
  expect(${name}Total([1, 2])).toBe(14);
});
`,
  };
}

/** With these flags, each file of `moduleWithTests` gets an agent of its own. */
export const ONE_AGENT_A_FILE = ["--budget", "70", "--min-group", "0"];

/** A repository of small modules, whose CLI talks to a scripted model. */
export async function agentRepo(t, script, { modules = ["cart"], files, format } = {}) {
  const repo = createRepo(t, Object.assign({}, ...modules.map(moduleWithTests), files));
  const model = await useModel(t, repo, script, format);
  const audit = async (...flags) => {
    const result = await repo.cli("audit", ...flags);
    const path = ".tests-diet/tests-diet.json";
    const report = repo.exists(path) ? JSON.parse(repo.read(path)) : { files: [], findings: [] };
    return {
      ...result,
      report,
      actions: Object.fromEntries(report.findings.map(({ test, action }) => [test, action])),
      unaudited: report.files.flatMap(({ unaudited }) => unaudited ?? []),
    };
  };
  return { repo, model, audit };
}
