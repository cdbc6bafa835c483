import { cpSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { transform } from "esbuild";
import { CHECKOUT, inCheckout } from "../checkout.js";
import { createPatch } from "./patch.js";

const NCC = "node_modules/@vercel/ncc";

// Libraries tell their classes apart by name, and users paste stack traces into bug reports.
const MINIFY = { minify: true, keepNames: true, format: "esm", target: "node20.20" };

/** The compiled folder as `index.js` and its lazy chunks, by file name. */
export async function bundle(folder) {
  writeFileSync(join(folder, "package.json"), '{ "type": "module" }');
  writeFileSync(join(folder, "tsconfig.json"), '{ "compilerOptions": {} }');
  // ncc derives its ids from the paths of each module and of its own loaders, relative to the
  // working directory. With all three in one folder, the ids are the same on every machine.
  cpSync(inCheckout(NCC), join(folder, NCC), { recursive: true });
  process.chdir(folder);
  const ncc = createRequire(import.meta.url)(join(folder, NCC));
  const { code, assets } = await ncc(join(folder, "index.js"), {
    cache: false,
    quiet: true,
    target: "es2022",
    // Assets are copied by name, never found by ncc's guesses.
    filterAssetBase: join(folder, "no-assets"),
  }).finally(() => process.chdir(CHECKOUT));

  // pi imports Node's modules and users' extensions by computed names, which ncc would refuse.
  const computedImports = createPatch(
    "restores computed imports",
    /function webpackEmptyAsyncContext\(req\) \{/g,
    "function webpackEmptyAsyncContext(req) { return import(req);",
  );
  const chunks = Object.entries({ ...assets, "index.js": { source: code } })
    .filter(([name]) => name.endsWith(".js"))
    .map(([name, { source }]) => [name, computedImports.apply(source.toString())]);
  computedImports.assertMatched();

  // ncc's own minifier leaves out the chunks.
  const minify = async ([name, source]) => [name, (await transform(source, MINIFY)).code];
  return Object.fromEntries(await Promise.all(chunks.map(minify)));
}
