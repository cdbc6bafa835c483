import { readdirSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { CHECKOUT } from "./paths.js";

/** The `.txtar` cases of one folder in test/cases, whose README gives the format. */
export function loadCases(kind) {
  const folder = join(CHECKOUT, "test", "cases", kind);
  return readdirSync(folder).map((name) => loadCase(join(folder, name)));
}

function loadCase(path) {
  const [head, ...sections] = readFileSync(path, "utf8").split(/(?<=^|\n)-- ([^\n]+) --\n/);
  const header = (key) =>
    head
      .split("\n")
      .flatMap((line) => (line.startsWith(`${key}: `) ? [line.slice(key.length + 2)] : []));
  const files = {};
  for (let index = 0; index < sections.length; index += 2) {
    const [name, body] = sections.slice(index, index + 2);
    files[name] = header("crlf").includes(name) ? body.replaceAll("\n", "\r\n") : body;
  }
  const folder = (prefix) =>
    Object.fromEntries(
      Object.entries(files).flatMap(([name, body]) =>
        name.startsWith(prefix) ? [[name.slice(prefix.length), body]] : [],
      ),
    );
  return { name: basename(path, ".txtar"), header, files, folder };
}
