import { contentHash } from "../../system/hash.ts";
import { type Trait, traitsOf } from "./traits.ts";

/** What one file may depend on, as far as its own text tells. Every list errs on the long side. */
export type Facts = {
  /** Dotted names, relative ones with their dots. Any prefix of one may be the module. */
  imports: string[];
  /** String literals that could name a module, a file or a folder. */
  strings: string[];
  /** Imported things that its top level calls, assigns into or decorates with. */
  alters: string[];
  /** Imported classes that it extends. */
  extends: string[];
  /** Differs between two versions of a file if what they do to other modules at import does. */
  sideEffects: string;
  traits: Trait[];
};

// Patterns, not a syntax tree: they are ten times faster, read syntax newer than any grammar, and
// find the imports in doctests and in code that is held in a string.
const STRING_OR_COMMENT =
  /#[^\n]*|("""|''')((?:[^\\"']+|\\.|(?!\1)["'])*)(?:\1|\\?$)|(["'])((?:[^\\\n"']+|\\.|(?!\3)["'])*)\3?/gs;
const NAME = String.raw`[\p{ID_Start}_]\p{ID_Continue}*`;
const IMPORT = new RegExp(
  String.raw`(?<=\\n|^|[^\w.])(?:from(?=[ \t.])([ \t.]*(?:${NAME}(?: *\. *${NAME}){0,32}[ \t]+)?))?import\b[ \t]*(?:\(([^()]*)\)|([\p{ID_Continue}., \t*]+))`,
  "gu",
);
const ATTRIBUTES = new RegExp(
  String.raw`(?<![\p{ID_Continue}.])(${NAME})(?:\.${NAME}){1,32}`,
  "gu",
);
const DOTTED_NAME = new RegExp(String.raw`(?<!\p{ID_Continue})${NAME}(?:\.${NAME}){1,32}`, "gu");
const NAME_LIKE = /^(?=.*\p{ID_Continue})[\p{ID_Continue}./\\:*{}%-]+$|\.\w{1,8}$/u;
const REPLACEMENT_FIELD = /\{[^}]*\}?/g;
const LONGEST_NAME = 300;

const DEFINITION = /^(?:async +)?(?:def|class)\b|^if +__name__ *==/;
const DECORATOR = /^@ *([\w.]+)/;
const CALL_OR_ASSIGNMENT =
  /^(\w+(?:\.\w+)*(?=\(|\[.*\] *[-+|]?=[^=])|\w+(?:\.\w+)+(?= *[-+|]?=[^=]))/;
const BASES = /^[ \t]*class +\w+ *\(([^()]*)/gm;

export function scanPython(source: string): Facts {
  const strings = new Set<string>();
  // `text` lacks the comments; `code` lacks the strings that span lines too.
  let text = "";
  let code = "";
  let cursor = 0;
  const clean = normalized(source);
  for (const match of clean.matchAll(STRING_OR_COMMENT)) {
    const between = clean.slice(cursor, match.index);
    const token = match[0].startsWith("#") ? "" : match[0];
    text += between + token;
    code += between + (token.includes("\n") ? '""' : token);
    cursor = match.index + match[0].length;
    const content = match[2] ?? match[4] ?? "";
    if (content.length > LONGEST_NAME || content.includes("\n")) continue;
    const name = content.replace(REPLACEMENT_FIELD, "{}");
    if (NAME_LIKE.test(name)) strings.add(name);
  }
  text += clean.slice(cursor);
  code += clean.slice(cursor);

  const { imports, bindings } = importsIn(text);
  const origin = (dotted: string) => {
    const [head = ""] = dotted.split(".");
    return bindings.get(head)?.concat(dotted.slice(head.length)) ?? [];
  };
  // `import a` and then `a.b.f()` works whenever anyone at all has imported `a.b`.
  for (const [chain, head = ""] of text.matchAll(ATTRIBUTES))
    if (bindings.has(head)) imports.add(String(origin(chain)));

  const alters = new Set<string>();
  const statements: string[] = [];
  for (const line of topLevelStatements(code)) {
    const [target] = [
      origin((DECORATOR.exec(line) ?? CALL_OR_ASSIGNMENT.exec(line))?.[1] ?? ""),
    ].flat();
    if (target === undefined || target.startsWith("pytest.")) continue;
    alters.add(target);
    if (!line.startsWith("@")) statements.push(line.replace(/\s/g, ""));
  }
  const bases = [...code.matchAll(BASES)].flatMap(([, list = ""]) => list.match(/[\w.]+/g) ?? []);
  return {
    imports: [...imports],
    strings: [...strings],
    alters: [...alters],
    extends: [...new Set(bases.flatMap(origin))],
    sideEffects: statements.length > 0 ? contentHash(statements.join("\n")) : "",
    traits: traitsOf(code, [...imports]),
  };
}

/** For settings, doctest files and the like, which may name modules but are not Python. */
export function scanText(source: string): Facts {
  const text = normalized(source);
  const imports = [...importsIn(text).imports];
  return {
    imports: [...new Set([...imports, ...(text.match(DOTTED_NAME) ?? [])])],
    strings: [...new Set(text.match(/(?<![\w./-])[\w./-]+\.py\b/g))],
    alters: [],
    extends: [],
    sideEffects: "",
    traits: text.includes(">>>") ? traitsOf(text, imports) : [],
  };
}

function normalized(source: string): string {
  return source
    .replace(/^\uFEFF/, "")
    .replace(/\r\n?/g, "\n")
    .replaceAll("\f", " ");
}

/** `bindings` leads from a name in this file to the dotted name that it was imported as. */
function importsIn(text: string): { imports: Set<string>; bindings: Map<string, string> } {
  const imports = new Set<string>();
  const bindings = new Map<string, string>();
  for (const [, from, bracketed, bare] of text.replaceAll("\\\n", " ").matchAll(IMPORT)) {
    const module = from?.replace(/\s/g, "").normalize("NFKC");
    // A doctest continues its lines with dots.
    for (const entry of (bracketed ?? bare ?? "").replaceAll("...", "").split(",")) {
      const words = entry.normalize("NFKC").replace(/ ?\. ?/g, ".");
      const [name, , alias] = words.trim().split(/\s+/);
      if (!name || name.length > LONGEST_NAME) continue;
      const dotted = module ? `${module}${module.endsWith(".") ? "" : "."}${name}` : name;
      const [head = ""] = name.split(".");
      imports.add(dotted);
      bindings.set(alias ?? head, module || alias ? dotted : head);
    }
  }
  return { imports, bindings };
}

/** The statements that run at import, each on one line: all but the bodies of definitions. */
function* topLevelStatements(code: string): Generator<string> {
  let bodyIndent = Number.POSITIVE_INFINITY;
  let statement = "";
  let depth = 0;
  for (const line of code.split("\n")) {
    const words = line.trim();
    if (depth <= 0) {
      const indent = line.indexOf(words);
      if (!words || indent > bodyIndent) continue;
      bodyIndent = DEFINITION.test(words) ? indent : Number.POSITIVE_INFINITY;
      statement = "";
      depth = 0;
    }
    statement += words;
    for (const bracket of words.replace(STRING_OR_COMMENT, "").match(/[()[\]{}]/g) ?? [])
      depth += "([{".includes(bracket) ? 1 : -1;
    if (depth <= 0) yield statement;
  }
}
