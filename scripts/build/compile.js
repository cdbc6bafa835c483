import { readFileSync } from "node:fs";
import { build } from "esbuild";
import { CHECKOUT } from "../checkout.js";
import { createPatch } from "./patch.js";

const REQUIRE = `import { createRequire as createOwnRequire } from "node:module";
const require = createOwnRequire(import.meta.url);`;

/**
 * ncc cannot read TypeScript 7, and it names modules by their real paths. So it gets plain
 * JavaScript in one folder, less the unused code. Returns the files that went into it.
 */
export async function compile(folder) {
  const treeSitter = [
    // ncc's stand-in for a dynamic import of `module` has no `createRequire`.
    createPatch(
      "gives tree-sitter its require",
      /const \{ createRequire \} = await import\("module"\);\s+var require = .*/,
      "",
    ),
    // ncc would emit a damaged copy. The parser is handed the original, from grammars/.
    createPatch(
      "keeps ncc away from tree-sitter's runtime",
      /new URL\("web-tree-sitter\.wasm", import\.meta\.url\)\.href/,
      '"runtime.wasm"',
    ),
    // No grammar reaches these calls, and a direct eval keeps its whole chunk from being minified.
    createPatch("makes tree-sitter's eval indirect", /\beval\(func\)/g, "(0, eval)(func)"),
  ];
  // Jobs hand over bare files. The zip libraries are large, and one of theirs has no licence.
  const zips = Object.entries({ unzip: "unzip-stream", archiver: "archiver" }).map(([name, from]) =>
    createPatch(`leaves out ${from}`, new RegExp(`^import ${name} from '${from}';`, "m"), ""),
  );
  // As an object, `z` holds all of zod with every locale, which is slow to load.
  const zod = createPatch("lets unused parts of zod go", /^import \{ z \}/m, "import * as z");
  const { metafile } = await build({
    absWorkingDir: CHECKOUT,
    entryPoints: ["src/entry/index.ts"],
    outdir: folder,
    bundle: true,
    splitting: true,
    format: "esm",
    platform: "node",
    target: "node20.20",
    preserveSymlinks: true,
    minifyWhitespace: true,
    legalComments: "none",
    metafile: true,
    logLevel: "error",
    banner: { js: REQUIRE },
    // Makes pi serve its own modules to a user's extensions from the bundle.
    define: { PI_BUNDLED_NODE: "true" },
    plugins: [
      patching(/web-tree-sitter\.js$/, treeSitter, "js"),
      patching(/@actions[\\/]artifact[\\/].*\.js$/, zips, "js"),
      patching(/\.ts$/, [zod], "ts"),
    ],
  });
  for (const patch of [...treeSitter, ...zips, zod]) patch.assertMatched();
  return Object.values(metafile.outputs).flatMap(({ inputs }) =>
    Object.keys(inputs).filter((path) => inputs[path].bytesInOutput > 0),
  );
}

function patching(filter, patches, loader) {
  const load = ({ path }) => ({
    contents: patches.reduce((code, patch) => patch.apply(code), readFileSync(path, "utf8")),
    loader,
  });
  return { name: "patches", setup: (bundler) => bundler.onLoad({ filter }, load) };
}
