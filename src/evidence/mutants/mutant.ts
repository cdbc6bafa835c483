import type { Fault } from "../../domain/finding.ts";
import type { ProjectPath } from "../../domain/ids.ts";
import type { SourceText, Span } from "../../domain/source.ts";
import { ancestors, field, type Syntax } from "../../languages/python/codebase/syntax.ts";
import { contentHash } from "../../system/hash.ts";
import { textOf, type Variant } from "./variant.ts";

export type MutatedFile = SourceText & { path: ProjectPath; lineAt(offset: number): number };

/** A value that is computed at import, so new code for its function would not change it. */
export type Binding = { kind: "constant" | "default"; name: string; value: Syntax };

export type Mutant = Variant & {
  id: string;
  file: MutatedFile;
  /** The outermost function around it, or the assignment of its constant. */
  unit: Syntax;
  binding?: Binding;
};

/** What the Python side needs to put a mutant in place. See `Patch` in patch.py. */
export type Patch = {
  path: ProjectPath;
  encoding: SourceText["encoding"];
  firstLine: number;
  text: string;
  headers: string[];
  rebinding: { kind: string; owner: string[]; name: string; before: string; after: string } | null;
};

export function createMutant(
  file: MutatedFile,
  unit: Syntax,
  variant: Variant,
  binding?: Binding,
): Mutant {
  const id = contentHash(`${file.path}:${variant.start}:${variant.end}:${variant.text}`);
  return { ...variant, id, file, unit, binding };
}

/** The same machinery with no fault in it: a test that fails under this is not killing anything. */
export function placebo(mutant: Mutant): Mutant {
  return { ...mutant, text: textOf(mutant, mutant.file.text) };
}

export function faultOf(mutant: Mutant): Fault {
  const { path, text, lineAt } = mutant.file;
  const lines = wholeLines(mutant, text);
  const plain = (code: string) => code.replace(/^\uFEFF|\r/g, "");
  return {
    path,
    line: lineAt(mutant.start),
    before: plain(textOf(lines, text)),
    after: plain(splice(lines, mutant, mutant.text)),
  };
}

export function patchOf(mutant: Mutant): Patch {
  const { file, unit, binding } = mutant;
  // Line numbers identify live functions, so they must stay as they are.
  const lostLines = lineBreaks(textOf(mutant, file.text)) - lineBreaks(mutant.text);
  const replacement = mutant.text + " \\\n".repeat(Math.max(0, lostLines));
  const blocks = ancestors(unit).filter(({ type }) => type === "block");
  const owners = blocks.flatMap(({ parent }) => parent ?? []).reverse();
  const definition = field(unit, "definition") ?? unit;
  return {
    path: file.path,
    encoding: file.encoding,
    firstLine: file.lineAt(unit.start),
    text: splice(wholeLines(unit, file.text), mutant, replacement),
    headers: owners.map((owner) => headerOf(owner, file.text)),
    rebinding: binding
      ? {
          kind: binding.kind,
          owner: [...owners, definition].flatMap((owner) => field(owner, "name")?.text ?? []),
          name: binding.name,
          before: textOf(binding.value, file.text),
          after: splice(binding.value, mutant, mutant.text),
        }
      : null,
  };
}

/** A class keeps its name, on which `super()` and private names depend. Any other block is an `if`. */
function headerOf(owner: Syntax, text: string): string {
  const indent = /[ \t]*/y;
  indent.lastIndex = wholeLines({ start: owner.start, end: owner.start }, text).start;
  const generics = field(owner, "type_parameters");
  const name = `${field(owner, "name")?.text}${generics ? textOf(generics, text) : ""}`;
  const header = owner.type === "class_definition" ? `class ${name}:` : "if True:";
  return `${indent.exec(text)?.[0]}${header.replace(/\s+/g, " ")}`;
}

function splice(within: Span, { start, end, file }: Mutant, replacement: string): string {
  return file.text.slice(within.start, start) + replacement + file.text.slice(end, within.end);
}

function wholeLines({ start, end }: Span, text: string): Span {
  const lineEnd = text.indexOf("\n", end);
  return {
    start: start === 0 ? 0 : text.lastIndexOf("\n", start - 1) + 1,
    end: lineEnd < 0 ? text.length : lineEnd,
  };
}

function lineBreaks(text: string): number {
  return text.split("\n").length - 1;
}
