import { dirname } from "node:path";
import type { ProjectPath } from "../domain/ids.ts";
import type { Language } from "./definition.ts";
import type { Part } from "./outline.ts";
import type { References } from "./references.ts";

type Place = { path: ProjectPath; language: Language; references: References };

/** What in the rest of the project keeps a file, a class or a test from being removed. */
export function tieOf(part: Part, place: Place): string | undefined {
  if (!part.parent) return fileTie(place);
  return part.children.length > 0 ? suiteTie(part, place) : testTie(part, place);
}

function fileTie({ path, language, references }: Place): string | undefined {
  if (language.needsFile?.(path)) return "the build needs it";
  const lister = references.listerOf(path);
  return lister && `${lister} names it`;
}

function suiteTie({ symbol, bases = [] }: Part, place: Place): string | undefined {
  const { references } = place;
  const base = bases.find((name) => references.ancestryOf(name).mayHoldTests);
  if (base) return `it may inherit tests from ${base}`;
  return symbol && referrer(classUsers(symbol, place), () => true);
}

function testTie({ symbol, parent }: Part, place: Place): string | undefined {
  const { path, language, references } = place;
  if (symbol === undefined || !(parent?.symbol || language.sharesFolder)) return undefined;
  const users = references.filesWith(symbol);
  const isUser = (other: ProjectPath) => other !== path && users.has(other);
  if (!parent?.symbol)
    return referrer(users, (other) => isUser(other) && dirname(other) === dirname(path));

  const inherited = parent.bases?.flatMap((name) => references.ancestryOf(name).files).find(isUser);
  if (inherited) return `it overrides a test in ${inherited}`;
  return referrer(classUsers(parent.symbol, place), isUser);
}

/** A file with its own class of that name, in another package, means its own. */
function classUsers(name: string, { path, language, references }: Place): ProjectPath[] {
  const hasOwn = (other: ProjectPath) =>
    !language.reopensClasses && references.declaring(name).has(other);
  return [...references.filesWith(name)].filter((other) => other !== path && !hasOwn(other));
}

function referrer(paths: Iterable<ProjectPath>, refers: (path: ProjectPath) => boolean) {
  for (const path of paths) if (refers(path)) return `${path} refers to it`;
  return undefined;
}
