import { once } from "node:events";
import { cpSync, mkdirSync, readdirSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { SHOP } from "../extension/shop.js";
import { CHECKOUT } from "../support/paths.js";
import { installInPi, needNodeForPi, startPi } from "../support/pi.js";
import { createRepo, run } from "../support/repo.js";

const MANIFEST = JSON.parse(readFileSync(join(CHECKOUT, "package.json"), "utf8"));
const TWIN = "\n\ndef test_tax_again():\n    assert with_tax(2) == 4\n";

/** npm with an empty cache and an empty registry, so that needing another package is a failure. */
async function isolatedNpm(t, repo) {
  const registry = createServer((_, response) => response.writeHead(404).end());
  await once(registry.listen(0, "127.0.0.1"), "listening");
  t.onTestFinished(() => void registry.close());
  const env = {
    ...Object.fromEntries(Object.entries(repo.env).filter(([name]) => !/^npm_/i.test(name))),
    npm_config_cache: join(repo.scratch, "npm-cache"),
    npm_config_registry: `http://127.0.0.1:${registry.address().port}`,
    npm_config_update_notifier: "false",
  };
  return async (cwd, args) => {
    const { code, stdout, stderr } = await run(`npm ${args}`, [], { cwd, env, shell: true });
    if (code !== 0) throw new Error(stderr);
    return stdout.trim();
  };
}

const SOURCES = {
  "npm pack": async (_t, npm, folder) =>
    join(folder, await npm(folder, `pack --silent "${CHECKOUT}"`)),
  "a git URL": (t) => {
    const origin = createRepo(t);
    const shipped = MANIFEST.files.filter((name) => !name.startsWith("!"));
    for (const name of ["package.json", "package-lock.json", ".gitattributes", ...shipped])
      cpSync(join(CHECKOUT, name), join(origin.root, name), { recursive: true, dereference: true });
    origin.commit();
    return `git+${pathToFileURL(origin.root)}`;
  },
};

test.for(Object.keys(SOURCES))(
  "installed from %s, the CLI selects, audits and applies, and the extension loads",
  async (kind, t) => {
    const repo = createRepo(t, { ...SHOP, "tests/test_tax.py": SHOP["tests/test_tax.py"] + TWIN });
    const home = join(repo.scratch, "my tööls");
    mkdirSync(home);
    const npm = await isolatedNpm(t, repo);
    await npm(home, `install --no-audit --prefix . "${await SOURCES[kind](t, npm, repo.scratch)}"`);
    const installed = join(home, "node_modules", "tests-diet");
    const command = join(home, "node_modules", ".bin", "tests-diet");
    const cli = (args) =>
      run(`"${command}" ${args}`, [], { cwd: repo.root, env: repo.env, shell: true });

    expect(readdirSync(join(home, "node_modules")).filter((name) => name[0] !== ".")).toEqual([
      "tests-diet",
    ]);
    expect(readFileSync(join(installed, "dist/licenses.txt"), "utf8")).toMatch(/^zod \d/m);
    expect((await cli("--version")).stdout).toBe(`${MANIFEST.version}\n`);

    repo.replace("tax.py", "amount * 2", "2 * amount");
    expect((await cli("test")).stdout).toMatch(/^2 passed/);
    expect((await cli("audit --no-model --evidence-seconds 0")).stdout).toContain("test_tax_again");
    expect((await cli("apply")).code).toBe(0);
    expect(repo.read("tests/test_tax.py")).toBe(SHOP["tests/test_tax.py"]);

    const node = needNodeForPi(t);
    const options = { cwd: repo.root, env: repo.env };
    installInPi(node, installed, options);
    const pi = await startPi(node, options);
    t.onTestFinished(pi.close);
    expect(await pi.use("run_tests", { tests: ["tests/test_cart.py"] })).toMatch(/^2 passed/);
  },
);
