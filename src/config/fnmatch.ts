import { memoize } from "../domain/memo.ts";

const compiled = memoize(compile);

/** Python's `fnmatch`, which pytest's settings use. Unlike in a glob, `*` also matches `/`. */
export function fnmatch(text: string, pattern: string): boolean {
  return compiled(pattern).test(text);
}

function compile(pattern: string): RegExp {
  const source = pattern.replace(/\*+|\[(!?)(\]?[^\]]*)\]|[^\w]/g, (token, negated, members) => {
    if (token.startsWith("*")) return ".*";
    if (token === "?") return ".";
    if (!members) return token.replace(/[^\w]/g, "\\$&");
    return `[${negated ? "^" : ""}${members.replace(/[\\\]^]/g, "\\$&")}]`;
  });
  try {
    return new RegExp(`^${source}$`, "s");
  } catch {
    // A reversed range, such as `[z-a]`, matches nothing in Python.
    return /$^/;
  }
}
