/** A run of lines that one definition starts. Lines count from 1. The file's head has no name. */
export type Section = { name?: string; startLine: number; endLine: number; parent?: Section };

const NAME = String.raw`([\p{L}_$][\p{L}\p{N}_$]*)`;
const CONTAINER = new RegExp(
  String.raw`^(?:\w+ ){0,4}(?:class|struct|interface|enum|trait|impl|object|record|module|defmodule|namespace|extension) (?:\w+\.)*${NAME}`,
  "u",
);
const FUNCTION = new RegExp(
  String.raw`^(?:[\w()]+ ){0,4}(?:defp?|function\*?|fn|func|fun) (?:\([^)]*\) )?(?:\w+[.:])*${NAME}`,
  "u",
);
/** A method of the C family: no keyword, but a modifier before it or a brace after it. */
const METHOD = new RegExp(
  String.raw`^(?=(?:public|private|protected|internal|static) |.*\{$)(?:[^\s(=]+ ){0,6}(?:\w+::|[*&])?${NAME}\(`,
  "u",
);
const BINDING = new RegExp(
  `^(?:(?:export|pub|local) )?(?:(?:const|let|var|val|type|static) ${NAME}|${NAME}(?::[^=]+)? = )`,
  "u",
);
const BELONGS_TO_NEXT = /^\s*(@|#|\/\/|\/?\*|--|\[\w)/;
const LONGEST_HEADER = 200;

/**
 * Cuts source of any language into its definitions, by keywords and indentation. It only chooses
 * what an agent reads first, so a rough cut does no harm, and it needs no grammar.
 */
export function outlineOf(lines: readonly string[]): Section[] {
  const sections: Section[] = [{ startLine: 1, endLine: lines.length }];
  const open: { section: Section; indent: number; holdsDefinitions: boolean }[] = [];
  for (const [index, line] of lines.entries()) {
    const indent = line.search(/\S/);
    const innermost = open.at(-1);
    if (indent < 0 || (innermost && !innermost.holdsDefinitions && indent > innermost.indent))
      continue;
    const header = line.slice(indent, indent + LONGEST_HEADER).trimEnd();
    const container = CONTAINER.exec(header);
    const match =
      container ??
      FUNCTION.exec(header) ??
      METHOD.exec(header) ??
      (indent === 0 ? BINDING.exec(header) : null);
    if (!match) continue;

    const name = match[1] ?? match[2];
    const previous = sections.at(-1) as Section;
    // Overloads, and a property's accessors, stand together.
    if (!container && previous.name === name && innermost?.indent === indent) continue;

    let start = index;
    while (start > previous.startLine && BELONGS_TO_NEXT.test(lines[start - 1] ?? "")) start -= 1;
    previous.endLine = start;
    while ((open.at(-1)?.indent ?? -1) >= indent) open.pop();
    const section: Section = {
      name,
      startLine: start + 1,
      endLine: lines.length,
      parent: open.at(-1)?.section,
    };
    sections.push(section);
    open.push({ section, indent, holdsDefinitions: container !== null });
  }
  return sections.filter(({ startLine, endLine }) => startLine <= endLine);
}
