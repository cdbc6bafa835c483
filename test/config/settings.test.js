import { mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { DEFAULTS } from "../../src/config/defaults.ts";
import { openProject } from "../../src/config/project.ts";
import { settingsSchema } from "../../src/config/schema.ts";
import { mergeLayers } from "../../src/config/validate.ts";
import { UserError } from "../../src/domain/errors.ts";
import { DIST } from "../support/paths.js";
import { cleanEnv, createRepo, run, scratchFolder } from "../support/repo.js";

const CONFIG = "tests-diet.config.json";
const SAVED = '{\n\t"$schema": "./schema.json",\n\t"keep": ["tests/größe/**"]\n}\n';

const merge = (text) => mergeLayers([{ origin: CONFIG, text }]);

function open(t, files, options) {
  const repo = createRepo(t, files);
  return openProject({ cwd: repo.root, ...options });
}

test("a project with no settings gets the same defaults as an empty file", async (t) => {
  const { settings } = await open(t, { [CONFIG]: "" });

  expect(settings).toEqual(DEFAULTS);
});

test.for([
  ["a BOM", `\uFEFF${SAVED}`],
  ["CRLF", SAVED.replaceAll("\n", "\r\n")],
  ["UTF-16", Buffer.from(`\uFEFF${SAVED}`, "utf16le")],
])("a file saved with %s reads like a clean one", async ([, content], t) => {
  const { settings } = await open(t, { [CONFIG]: content });

  expect(settings).toEqual({ ...DEFAULTS, $schema: "./schema.json", keep: ["tests/größe/**"] });
});

test("flags override the config file, which overrides .pi/targeted-tests.json", async (t) => {
  const files = {
    ".pi/targeted-tests.json": '{ "testDirs": ["it"], "python": "a", "runner": ["a"] }',
    [CONFIG]: '{ "python": "b", "runner": ["b"] }',
  };

  const { settings } = await open(t, files, { overrides: { python: "c", runner: undefined } });

  expect(settings).toMatchObject({ testDirs: ["it"], runner: ["b"], python: "c" });
});

test.for([
  ['{ "concurency": 4 }', '"concurency" is unknown; did you mean "concurrency"?'],
  ['{ "TEST_DIRS": [] }', 'did you mean "testDirs"?'],
  ['{ "out": "x" }', 'did you mean "outDir"?'],
  [
    '{ "languages": [{ "name": "x", "matchers": [{ "include": "*", "contain": "x" }] }] }',
    '"languages.0.matchers.0": "contain" is unknown; did you mean "contains"?',
  ],
  ['{ "budget": "5000" }', '"budget": Invalid input: expected number, received string.'],
  ['{ "runner": "uv run pytest" }', '"runner": Invalid input: expected array'],
  ['{ "concurrency": 0 }', '"concurrency": Too small'],
  ['{ "thinking": "max" }', '"thinking": Invalid option: expected one of "off"'],
  ['{ "mcpServers": { "docs": { "uri": "x" } } }', '"mcpServers.docs": Give a valid `url`'],
  [
    '{ "languages": [{ "name": "x", "matchers": [{ "include": "*" }], "caseStart": "(" }] }',
    '"languages.0.caseStart": Not a valid regular expression.',
  ],
  ["[]", "expected object, received array"],
  ['{ "keep": [], }', "no comments or trailing commas"],
])("%s is refused with its remedy", ([text, message]) => {
  expect(() => merge(text)).toThrow(message);
});

test("any JSON gives settings or a user's error", () => {
  const key = fc.oneof(fc.constantFrom(...Object.keys(settingsSchema.shape)), fc.string());
  const text = fc.oneof(fc.json(), fc.dictionary(key, fc.jsonValue()).map(JSON.stringify));
  const isHandled = (given) => {
    try {
      return merge(given).concurrency > 0;
    } catch (error) {
      return error instanceof UserError && error.message.includes(CONFIG);
    }
  };

  fc.assert(fc.property(text, isHandled), { seed: 7, numRuns: 500 });
});

test.for([".", "..", "tests"])("outDir %s would hide the project's files", async (outDir, t) => {
  const opening = open(t, { "tests/test_a.py": "" }, { overrides: { outDir } });

  await expect(opening).rejects.toThrow("holds the project's own files");
});

test("outDir may be a folder of committed reports", async (t) => {
  const files = { "reports/tests-diet.json": "{}" };

  const project = await open(t, files, { overrides: { outDir: "reports" } });

  expect(project.stateDir).toBe(join(project.root, "reports"));
});

test("a folder in the place of the config file is refused", async (t) => {
  await expect(open(t, { [`${CONFIG}/x`]: "" })).rejects.toThrow("must be a text file");
});

test("the nearest project of a monorepo is found through a link, from a subfolder", async (t) => {
  const repo = createRepo(t, { [CONFIG]: '{ "budget": 1 }', "my äpp/pytest.ini": "" });
  mkdirSync(join(repo.root, "my äpp/tests"));
  symlinkSync(repo.root, join(repo.scratch, "link"), "junction");

  const project = await openProject({ cwd: join(repo.scratch, "link/my äpp/tests") });

  expect(project).toMatchObject({ gitRoot: repo.root, prefix: "my äpp/", settings: DEFAULTS });
});

test("the CLI names the file of a bad setting in one line", async (t) => {
  const repo = createRepo(t, { ".pi/targeted-tests.json": '{ "testDir": ["tests"] }' });

  expect(await repo.cli("affected")).toEqual({
    code: 1,
    stdout: "",
    stderr:
      'tests-diet: Invalid setting in .pi/targeted-tests.json: "testDir" is unknown; did you mean "testDirs"?\n',
  });
});

test("the CLI says what to do outside a git repository, in any language", async (t) => {
  const cwd = scratchFolder(t);
  const env = { ...cleanEnv(cwd), LC_ALL: "C.UTF-8", LANGUAGE: "de" };

  const { code, stderr } = await run(process.execPath, [join(DIST, "cli.js"), "test"], {
    cwd,
    env,
  });

  expect(stderr).toMatch(/^tests-diet: .* is not in a git repository\. .*git init.*\n$/);
  expect(code).toBe(1);
});
