const WORD = /(?:'[^']*'|"(?:\\.|[^"\\])*"|\\.|\S)+/gs;
const QUOTING = /'([^']*)'|"((?:\\.|[^"\\])*)"|\\(.)/gs;

/** Python's `shlex.split`, which pytest applies to its list settings. */
export function shellWords(text: string): string[] {
  return (text.match(WORD) ?? []).map((word) =>
    word.replace(
      QUOTING,
      (_, single?: string, double?: string, escaped?: string) =>
        single ?? double?.replace(/\\(["\\])/g, "$1") ?? escaped ?? "",
    ),
  );
}
