import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";

export function findProgram(name) {
  return (process.env.PATH ?? "")
    .split(delimiter)
    .flatMap((folder) => [join(folder, name), join(folder, `${name}.exe`)])
    .find(existsSync);
}

/** The program's path. Without it the test skips visibly, but fails in CI. */
export function needProgram(t, name, path = findProgram(name)) {
  if (path) return path;
  if (process.env.CI) throw new Error(`${name} is not installed, and CI must run this test`);
  t.skip(`${name} is not installed`);
}
