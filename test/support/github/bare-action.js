import { cpSync } from "node:fs";
import { join } from "node:path";
import { CHECKOUT } from "../paths.js";
import { scratchFolder } from "../repo.js";

/** The Action as a runner downloads it, where no node_modules is in reach. */
export function bareAction(t) {
  const folder = scratchFolder(t);
  for (const name of ["action.yml", "dist"]) {
    cpSync(join(CHECKOUT, name), join(folder, name), { recursive: true });
  }
  return folder;
}
