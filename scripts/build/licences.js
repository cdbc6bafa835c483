import { readdirSync, readFileSync } from "node:fs";
import { inCheckout } from "../checkout.js";

const PACKAGE_FOLDER = /^.*node_modules\/(?:@[^/]+\/)?[^/]+/;
const LICENCE_FILE = /^(?:licen[cs]e|copying|notice)/i;
const RULE = "-".repeat(80);

/** The notices of every package that has one of `files` in the bundle. */
export function licences(files) {
  const folders = new Set(files.flatMap((file) => PACKAGE_FOLDER.exec(file) ?? []));
  const notices = [...new Set([...folders].map(noticeOf))].sort();
  return ["tests-diet's bundle includes the following packages.", ...notices]
    .join(`\n\n${RULE}\n\n`)
    .concat("\n");
}

function noticeOf(folder) {
  const read = (name) => readFileSync(inCheckout(folder, name), "utf8");
  const { name, version, license, author, repository } = JSON.parse(read("package.json"));
  const texts = readdirSync(inCheckout(folder), { withFileTypes: true })
    .filter((entry) => entry.isFile() && LICENCE_FILE.test(entry.name))
    .map((entry) => entry.name)
    .sort()
    .map((file) => read(file).replaceAll("\r\n", "\n").trim());
  if (!license && texts.length === 0) throw new Error(`${name} has no licence, so it cannot ship`);
  const facts = [
    `${name} ${version}`,
    `Licence: ${license?.type ?? license ?? "see below"}`,
    author && `Author: ${author.name ?? author}`,
    repository && `Source: ${repository.url ?? repository}`,
  ];
  return [facts.filter(Boolean).join("\n"), ...texts].join("\n\n");
}
