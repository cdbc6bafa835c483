// Builds dist/. With --check it writes nothing, and fails if dist/ differs from a new build.
import { existsSync, mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { parseArgs } from "node:util";
import { bundle } from "./build/bundle.js";
import { compile } from "./build/compile.js";
import { GRAMMAR_SOURCES, grammars } from "./build/grammars.js";
import { licences } from "./build/licences.js";
import { readFolder, STAMP_FILE, sourceStamp } from "./build/sources.js";
import { inCheckout } from "./checkout.js";

const DIST = inCheckout("dist");

const COPIED = { python: "src/pytest/python", page: "src/report/html/page", skills: "skills" };

const STUBS = {
  "package.json": '{ "type": "module" }\n',
  "cli.js": `#!/usr/bin/env node
import { createRequire } from "node:module";
// From Node 22.1 on, later starts skip compiling.
createRequire(import.meta.url)("node:module").enableCompileCache?.();
const { loadCli } = await import("./index.js");
await (await loadCli()).main();
`,
  "action.js": `import { loadAction } from "./index.js";
await (await loadAction()).main();
`,
  "extension.js": `import { loadExtension } from "./index.js";
export default async (pi) => (await loadExtension()).main(pi);
`,
};

async function build(scratch) {
  const stamp = sourceStamp();
  const [inputs, grammarFiles] = await Promise.all([compile(scratch), grammars()]);
  const copies = Object.entries(COPIED).flatMap(([name, source]) =>
    [...readFolder(inCheckout(source))].map(([path, content]) => [`${name}/${path}`, content]),
  );
  const files = {
    ...(await bundle(scratch)),
    ...grammarFiles,
    ...Object.fromEntries(copies),
    ...STUBS,
    "licenses.txt": licences([...inputs, ...GRAMMAR_SOURCES]),
    [STAMP_FILE]: stamp,
  };
  const leak = Object.keys(files).find((path) => files[path].includes(scratch));
  if (leak) throw new Error(`${leak} holds a path of this machine`);
  return new Map(Object.entries(files).map(([path, content]) => [path, Buffer.from(content)]));
}

function write(files) {
  rmSync(DIST, { recursive: true, force: true });
  for (const [path, content] of files) {
    mkdirSync(dirname(join(DIST, path)), { recursive: true });
    writeFileSync(join(DIST, path), content, { mode: path === "cli.js" ? 0o755 : 0o644 });
  }
  const bytes = [...files.values()].reduce((sum, content) => sum + content.length, 0);
  console.log(`Built dist/: ${files.size} files, ${(bytes / 1e6).toFixed(1)} MB`);
}

function check(files) {
  const present = existsSync(DIST) ? readFolder(DIST) : new Map();
  const stale = [...new Set([...files.keys(), ...present.keys()])].filter(
    (path) => !files.has(path) || !present.get(path)?.equals(files.get(path)),
  );
  if (stale.length === 0) return console.log("dist/ is fresh");
  console.error(`dist/ is stale (${stale.slice(0, 5).join(", ")}). Run \`npm run build\`.`);
  process.exitCode = 1;
}

const { values } = parseArgs({ options: { check: { type: "boolean" } } });
const scratch = realpathSync.native(mkdtempSync(join(tmpdir(), "tests-diet-build-")));
try {
  (values.check ? check : write)(await build(scratch));
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
