import { posix } from "node:path";
import { groupBy } from "../../domain/collections.ts";
import { memoize, memoizeWeakly } from "../../domain/memo.ts";
import type { SourceTree } from "../../domain/source.ts";
import type { Declaration, ProjectSource } from "../definition.ts";
import type { Node } from "../parser.ts";
import { childrenOf, fieldText, spanOf, wordsIn } from "../syntax.ts";

/** The exported names of packages that are usually imported with a dot. */
const DOT_IMPORTS: [path: RegExp, names: RegExp][] = [
  [
    /onsi\/ginkgo(?:\/v\d+)?$/,
    /^(?:[FPX]?(?:Describe(?:Table)?|Context|When|It|Specify|Entry)|(?:Just)?(?:Before|After)\w+|By|Fail|Skip|Label|Ordered|Serial|DeferCleanup|RunSpecs|Ginkgo\w+)$/,
  ],
  [
    /onsi\/gomega$/,
    /^(?:Expect\w*|Ω|Eventually|Consistently|New(?:Gomega)?WithT|Register(?:FailHandler|TestingT)|Gomega|Equal|Succeed|Not|And|Or|Panic\w*|ConsistOf|(?:Be|Have|Contain|Match|Satisfy)[A-Z]\w*)$/,
  ],
  [
    /\/check\.v1$/,
    /^(?:C|Suite|TestingT|(?:Deep)?Equals|IsNil|NotNil|(?:Error|Panic)?Matches|HasLen|Not)$/,
  ],
];

/** The production code of each package in the project, by import path. */
const packagesIn = memoizeWeakly((tree: SourceTree) => {
  const textOf = (path: string) => tree.read(path)?.text ?? "";
  const importPathOf: (folder: string) => string = memoize((folder: string) => {
    const module = /^\W*module\s+"?([^\s"]+)/m.exec(textOf(posix.join(folder, "go.mod")))?.[1];
    if (module || folder === ".") return module ?? "";
    return `${importPathOf(posix.dirname(folder))}/${posix.basename(folder)}`;
  });
  const sources = tree.paths.filter((path) => /(?<!_test)\.go$/.test(path));
  const byPackage = groupBy(sources, (path) => importPathOf(posix.dirname(path)));
  return memoize((importPath: string) => byPackage.get(importPath)?.map(textOf).join("\n"));
});

export function importsOf(file: Node, { text, tree }: ProjectSource): Declaration[] {
  const statements = childrenOf(file).filter(({ type }) => type === "import_declaration");
  const specs = statements.flatMap((statement) =>
    statement.descendantsOfType("import_spec").map((spec) => {
      const path = fieldText(spec, "path").slice(1, -1);
      return {
        statement,
        spec,
        path,
        alias: fieldText(spec, "name"),
        code: packagesIn(tree)(path),
      };
    }),
  );

  const exported = [...new Set(wordsIn(text))].filter((word) => /^\p{Lu}/u.test(word));
  const dotted = new Map(
    specs.filter(({ alias }) => alias === ".").map((one) => [one.spec, dotImported(one, exported)]),
  );
  // An unknown package is given whatever nothing else accounts for.
  const claimed = new Set([...dotted.values()].flat().concat(topLevelNames(text)));
  const unclaimed = exported.filter((word) => !claimed.has(word));

  return specs.map(({ statement, spec, path, alias, code }) => {
    const name = alias || packageName(path, text, code);
    const words = name === "." ? (dotted.get(spec) ?? unclaimed) : [name];
    return { name: spec, statement, scope: spanOf(file), words: name === "_" ? [] : words };
  });
}

function dotImported({ path, code }: { path: string; code?: string }, words: readonly string[]) {
  if (code !== undefined) return topLevelNames(code).filter((name) => /^\p{Lu}/u.test(name));
  const names = DOT_IMPORTS.find(([pattern]) => pattern.test(path))?.[1];
  return names && words.filter((word) => names.test(word));
}

function topLevelNames(code: string): string[] {
  const groups = code.match(/^(?:type|var|const) \([\s\S]*?^\)/gm) ?? [];
  const single = code.match(/(?<=^(?:func|type|var|const) )\w+/gm) ?? [];
  return [
    ...new Set([...single, ...groups.flatMap((group) => group.match(/(?<=^\t)\w+/gm) ?? [])]),
  ];
}

/** A package may be named otherwise than its folder: `yaml.v3`, `go-isatty`, `redis/v9`. */
function packageName(path: string, text: string, code = ""): string {
  const folders = path.split("/");
  const last = folders.at(-1) ?? "";
  const folder = /^v\d+$/.test(last) ? (folders.at(-2) ?? "") : last;
  const declared = /^package (?!main\b)(\w+)/m.exec(code)?.[1] ?? "";
  const guesses = [
    declared,
    last,
    folder,
    folder.replace(/[-.]/g, ""),
    ...wordsIn(folder).reverse(),
  ];
  const qualifies = (name: string) =>
    new RegExp(`(?<![\\w/]|\\w\\.)${name}\\.\\s*\\p{Lu}`, "u").test(text);
  return guesses.find((guess) => /^\w+$/.test(guess) && qualifies(guess)) ?? "_";
}
