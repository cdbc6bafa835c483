import { createHash } from "node:crypto";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join, relative, sep } from "node:path";
import { inCheckout } from "../checkout.js";

const LITTER = /(?:^|\/)(?:\.|__pycache__\/)/;

export const STAMP_FILE = "sources.sha256";

/** The content of each file under a folder, by its path from there, in a fixed order. */
export function readFolder(folder) {
  const paths = readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => relative(folder, join(entry.parentPath, entry.name)).replaceAll(sep, "/"))
    .filter((path) => !LITTER.test(path));
  return new Map(paths.sort().map((path) => [path, readFileSync(join(folder, path))]));
}

/** A hash of all that the build reads. */
export function sourceStamp() {
  const hash = createHash("sha256");
  for (const file of ["package-lock.json", "tsconfig.json", "scripts/build.js"])
    hash.update(readFileSync(inCheckout(file)));
  for (const folder of ["src", "skills", "scripts/build"])
    for (const [path, content] of readFolder(inCheckout(folder))) hash.update(path).update(content);
  return `${hash.digest("hex")}\n`;
}

export function isBuilt() {
  const stamp = inCheckout("dist", STAMP_FILE);
  return existsSync(stamp) && readFileSync(stamp, "utf8") === sourceStamp();
}
