import { blanking } from "../syntax.ts";

/** Comments, literals, a macro's opening and parentheses. */
const TOKEN =
  /\/\/.*|\/\*[\s\S]*?\*\/|R"([^\s(]*)\([\s\S]*?\)\1"|"(?:[^"\\\n]|\\[\s\S])*"|(?<![\da-fA-F])'(?:[^'\\\n]|\\.)*'|\b[A-Z][A-Z\d_]{3,} ?\(|[()]/g;

/** A macro that stands for an attribute or a string, and a test for a header. */
const BARE_MACRO =
  /^[ \t]*[A-Z][A-Z\d]*_[A-Z\d_]+(?= [\w:<>]+[ *&]+\w+\()|(?<=" )[A-Z][A-Z\d]*_[A-Z\d_]+(?=[,);])|(?<=__has_include)\([^)\n]*\)/gm;

/** A macro's arguments need not be C++, and a macro on a line of its own needs no semicolon. */
export function maskMacros(text: string): string {
  let masked = "";
  let depth = 0;
  let open = { start: 0, end: 0 };
  for (const { 0: token, index } of text.matchAll(TOKEN)) {
    const opensMacro = /^[A-Z\d_]+ ?\($/.test(token);
    if (depth === 0 && opensMacro) open = { start: index, end: index + token.length };
    if (opensMacro || (depth > 0 && token === "(")) depth++;
    if (token !== ")" || depth === 0 || --depth > 0) continue;

    const lineStart = text.lastIndexOf("\n", open.start) + 1;
    const head = text.slice(lineStart, open.start);
    if (/\S/.test(head)) continue;
    const isBare = /^[ \t]*(?:\/\/.*)?\r?\n\s*(?:[\w#}/]|$)/.test(
      text.slice(index + 1, index + 400),
    );
    const from = isBare ? open.start : open.end;
    masked += text.slice(masked.length, from);
    masked += text.slice(from, isBare ? index + 1 : index).replace(/[^\r\n\\]|\\(?!\r?\n)/g, " ");
  }
  return blanking(BARE_MACRO)(masked + text.slice(masked.length));
}
