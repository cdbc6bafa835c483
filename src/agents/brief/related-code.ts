import { posix } from "node:path";
import { groupBy } from "../../domain/collections.ts";
import type { ProjectPath, TestId } from "../../domain/ids.ts";
import type { SourceTree } from "../../domain/source.ts";
import type { TestFile } from "../../domain/suite.ts";
import { isForeign } from "../../languages/own-files.ts";
import type { Assignment } from "../groups.ts";
import { sourceOf, wordsOf } from "./excerpt.ts";
import { outlineOf, type Section } from "./outline.ts";

/** The lines that a test was seen to run, by file. Undefined if it was not measured. */
export type LinesRun = (test: TestId) => Iterable<[ProjectPath, readonly number[]]> | undefined;
type CodeExcerpt = { path: ProjectPath; text: string };

type Definition = Section & {
  path: ProjectPath;
  text: string;
  members: Definition[];
  /** Only its own file can name it. */
  isPrivate: boolean;
};

const KINDRED_EXTENSIONS = [
  ".js .jsx .mjs .cjs .ts .tsx .mts .cts",
  ".c .cc .cpp .cxx .h .hh .hpp",
  ".java .kt .scala",
  ".ex .exs",
].map((family) => family.split(" "));
/** A name with more definitions than this tells nothing, unless the test file names the module. */
const MOST_DEFINITIONS = 3;
/** No file that a person wrote has lines this long on average. */
const MINIFIED_LINE = 300;
const WEIGHT = { named: 4, ran: 2, reached: 1 };
const CONSTRUCTOR = /^(__init__|__post_init__|constructor|initialize|init|new)$/;
const OWN_NAME =
  /(?<=\b(?:def|class|function|fn|const|let|var|val) )\w+|(?<=^[ \t]{0,40})\w+(?= :?= )/gm;
/** Other words of a definition are mostly its locals and its documentation. */
const CALL_OR_CONSTANT = /\b\w+(?=\()|\b[A-Z][A-Z\d_]+\b|(?<=\(|extends )[A-Z_]\w+/g;

/** Returns a function that picks the definitions that some tests name or run, likeliest first. */
export function createCodeFinder(
  tree: SourceTree,
  suite: readonly TestFile[],
  linesRun: LinesRun,
): (assignments: readonly Assignment[], characters: number) => CodeExcerpt[] {
  const { byName, byLine } = indexDefinitions(tree, suite);

  const named = (word: string, modules: ReadonlySet<string>): Definition[] => {
    const byModule = byName.get(word);
    if (!byModule) return [];
    const imported =
      byModule.size < modules.size
        ? [...byModule].flatMap(([module, found]) => (modules.has(module) ? found : []))
        : [...modules].flatMap((module) => byModule.get(module) ?? []);
    const found =
      imported.length > 0 || byModule.size > MOST_DEFINITIONS
        ? imported
        : [...byModule.values()].flat();
    return found.length > MOST_DEFINITIONS ? [] : found.filter(({ isPrivate }) => !isPrivate);
  };

  return (assignments, characters) => {
    const weights = new Map<Definition, number>();
    const weigh = (definitions: Iterable<Definition>, weight: number): void => {
      for (const found of definitions) weights.set(found, (weights.get(found) ?? 0) + weight);
    };
    for (const { file, tests } of assignments) {
      const modules = modulesNamedBy(file);
      for (const test of tests) {
        const source = sourceOf(file, test);
        const own = new Set(source.match(OWN_NAME));
        const words = [...wordsOf(source)].filter((word) => !own.has(word));
        weigh(
          words.flatMap((word) => named(word, modules)),
          WEIGHT.named,
        );
        const ran = [...(linesRun(test.id) ?? [])].flatMap(([path, lines]) =>
          lines.flatMap((line) => byLine.get(path)?.[line] ?? []),
        );
        weigh(new Set(ran), WEIGHT.ran);
      }
    }
    const reached = [...weights.keys()].flatMap(({ path, text, members }) => [
      ...(text.match(CALL_OR_CONSTANT) ?? [])
        .flatMap((word) => byName.get(word)?.get(moduleOf(path)) ?? [])
        .filter((found) => found.path === path && !found.parent),
      ...members.filter(({ name }) => CONSTRUCTOR.test(name ?? "")),
    ]);
    weigh(new Set(reached), WEIGHT.reached);
    return excerptsOf(heaviestWithin(weights, characters));
  };
}

function indexDefinitions(tree: SourceTree, suite: readonly TestFile[]) {
  const testPaths = new Set(suite.flatMap(({ path, cases }) => (cases.length > 0 ? [path] : [])));
  const extensions = new Set(
    [...testPaths]
      .map((path) => posix.extname(path))
      .flatMap((own) => KINDRED_EXTENSIONS.find((family) => family.includes(own)) ?? own),
  );
  const byName = new Map<string, Map<string, Definition[]>>();
  const byLine = new Map<ProjectPath, Definition[]>();
  for (const path of tree.paths) {
    if (testPaths.has(path) || !extensions.has(posix.extname(path))) continue;
    const source = isForeign(path, tree) ? undefined : tree.read(path)?.text;
    if (source === undefined) continue;
    const lines = source.split("\n");
    if (source.length > lines.length * MINIFIED_LINE) continue;
    const exported = exportsOf(path, source);
    const atLine = new Array<Definition>(lines.length + 1);
    for (const section of outlineOf(lines)) {
      const text = lines.slice(section.startLine - 1, section.endLine).join("\n");
      const isPrivate = !section.parent && exported?.has(section.name ?? "") === false;
      const definition = { ...section, path, text: text.trimEnd(), members: [], isPrivate };
      if (section.parent) atLine[section.parent.startLine]?.members.push(definition);
      atLine.fill(definition, section.startLine, section.endLine + 1);
      if (section.name === undefined) continue;
      const byModule = byName.get(section.name) ?? new Map<string, Definition[]>();
      const namesakes = byModule.get(moduleOf(path)) ?? [];
      if (namesakes.length <= MOST_DEFINITIONS) namesakes.push(definition);
      byName.set(section.name, byModule.set(moduleOf(path), namesakes));
    }
    byLine.set(path, atLine);
  }
  return { byName, byLine };
}

/** The words of an ES module's `export` statements. Undefined for any other file. */
function exportsOf(path: ProjectPath, source: string): Set<string> | undefined {
  if (!/\.m?[jt]sx?$/.test(path) || !/^(import|export) /m.test(source)) return undefined;
  return wordsOf(source.match(/^export (\{[^{}]*\}|.*)/gm)?.join(" ") ?? "");
}

/** The word by which code imports a file. A conftest.py goes by its folder, which it serves. */
function moduleOf(path: ProjectPath): string {
  const { dir, name } = posix.parse(path);
  if (name === "conftest") return `${dir}/`;
  return /^(__init__|index|mod|lib)$/.test(name) ? posix.basename(dir) : name;
}

function modulesNamedBy({ path, text }: TestFile): Set<string> {
  const modules = wordsOf(text);
  modules.add(posix.parse(path).name.replace(/^test_|[._-]?(tests?|spec)$/i, ""));
  const folders = path.split("/");
  for (const depth of folders.keys()) modules.add(`${folders.slice(0, depth).join("/")}/`);
  return modules;
}

function heaviestWithin(weights: Map<Definition, number>, characters: number): Definition[] {
  const chosen: Definition[] = [];
  let room = characters;
  for (const [definition] of [...weights].sort(([, a], [, b]) => b - a)) {
    if (definition.text.length > room) continue;
    chosen.push(definition);
    room -= definition.text.length;
  }
  return chosen;
}

function excerptsOf(chosen: readonly Definition[]): CodeExcerpt[] {
  const inOrder = chosen.toSorted((a, b) => a.startLine - b.startLine);
  const labelled = ({ startLine, parent, text }: Definition): string =>
    `[line ${startLine}${parent ? `, in ${parent.name}` : ""}]\n${text}`;
  return [...groupBy(inOrder, ({ path }) => path)].map(([path, definitions]) => ({
    path,
    text: definitions.map(labelled).join("\n"),
  }));
}
