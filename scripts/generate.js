// Writes schema.json and the reference tables in docs/. With --check it only says if they are stale.
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { parseArgs } from "node:util";
import { build } from "esbuild";
import { parse as parseYaml } from "yaml";
import { CHECKOUT, inCheckout } from "./checkout.js";
import { actionTables, fillTables, settingsTables } from "./reference-tables.js";

const read = (path) => readFileSync(inCheckout(path), "utf8");

/** Node 20 cannot import TypeScript, so the schema is compiled first. */
async function loadSchema() {
  const contents = `
    import { toJSONSchema } from "zod";
    import { settingsSchema } from "./src/config/schema.ts";
    export default toJSONSchema(settingsSchema, { io: "input", target: "draft-7" });`;
  const { outputFiles } = await build({
    stdin: { contents, resolveDir: CHECKOUT },
    bundle: true,
    format: "esm",
    write: false,
  });
  return (await import(`data:text/javascript,${encodeURIComponent(outputFiles[0].text)}`)).default;
}

const schema = await loadSchema();
const generated = {
  "schema.json": `${JSON.stringify(schema, undefined, 2)}\n`,
  "docs/settings.md": fillTables(read("docs/settings.md"), settingsTables(schema)),
  "docs/action.md": fillTables(read("docs/action.md"), actionTables(parseYaml(read("action.yml")))),
};

const { values } = parseArgs({ options: { check: { type: "boolean" } } });
for (const [path, content] of Object.entries(generated)) {
  if (existsSync(inCheckout(path)) && read(path) === content) continue;
  if (values.check) {
    console.error(`${path} is stale. Run \`npm run generate\`.`);
    process.exitCode = 1;
  } else writeFileSync(inCheckout(path), content);
}
