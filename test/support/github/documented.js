import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { CHECKOUT } from "../paths.js";

export const PLACEHOLDER = "OWNER/tests-diet@main";

/** The text of every whole workflow in the README and the docs. */
export function documentedWorkflows() {
  return [CHECKOUT, join(CHECKOUT, "docs")]
    .flatMap((folder) => readdirSync(folder).map((name) => join(folder, name)))
    .filter((path) => path.endsWith(".md"))
    .flatMap((path) => [...readFileSync(path, "utf8").matchAll(/^```ya?ml\n([\s\S]*?)^```/gm)])
    .map(([, text]) => text)
    .filter((text) => /^jobs:/m.test(text));
}
