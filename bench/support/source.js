import { rmSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { build } from "esbuild";
import { CHECKOUT, DIST } from "../../test/support/paths.js";

/** The exports of these modules of src/, for a benchmark that measures a part below the commands. */
export async function importSource(...modules) {
  // Beside the built bundle, where the modules look for their grammars and Python code.
  const outfile = join(DIST, `bench-${process.pid}.js`);
  const contents = modules.map((path) => `export * from "./${path}";`).join("\n");
  const stdin = { contents, resolveDir: join(CHECKOUT, "src") };
  await build({
    stdin,
    outfile,
    bundle: true,
    format: "esm",
    platform: "node",
    packages: "external",
  });
  try {
    return await import(pathToFileURL(outfile));
  } finally {
    rmSync(outfile);
  }
}
