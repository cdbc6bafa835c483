const KEYWORDS = new Set(
  `and as assert async await break case catch class const continue def default defer defmodule del
  do elif else end except export extends false False final finally fn for from fun func function if
  impl import in is lambda let local match mod mut new nil None not null or override package pass
  private pub public raise return self static struct switch this throw true True try use using val
  var void while with yield`.split(/\s+/),
);

const SLASHES = String.raw`//.*|/\*[\s\S]*?(?:\*/|$)`;
const COMMENTS = { python: "#.*", ruby: "#.*", elixir: "#.*", lua: "--.*" };
const STRINGS = [
  String.raw`"""[\s\S]*?(?:"""|$)`,
  String.raw`'''[\s\S]*?(?:'''|$)`,
  String.raw`"(?:[^"\\\n]|\\.)*"`,
  String.raw`'(?:[^'\\\n]|\\.)*'`,
  "`[^`]*`",
].join("|");

const TOKEN_KINDS = ["comment", "string", "attribute", "number", "call", "word"];

/** Each line as a list of `[text, kind]`. A token that spans lines is split among them. */
export function tokenLines(text, language) {
  const comment = Object.hasOwn(COMMENTS, language) ? COMMENTS[language] : SLASHES;
  const pattern = new RegExp(
    String.raw`(${comment})|(${STRINGS})|(@[\w.]+|#\[.*)|(\b\d[\w.]*)|(\b\w+(?=!?\())|(\w+)|[^]`,
    "g",
  );
  const lines = [[]];
  for (const [token, ...groups] of text.replaceAll("\r\n", "\n").matchAll(pattern)) {
    const found = KEYWORDS.has(token) ? "keyword" : TOKEN_KINDS[groups.findIndex(Boolean)];
    const kind = found === "word" ? undefined : found;
    for (const [index, piece] of token.split("\n").entries()) {
      if (index > 0) lines.push([]);
      const last = lines.at(-1).at(-1);
      if (last && last[1] === kind) last[0] += piece;
      else lines.at(-1).push([piece, kind]);
    }
  }
  return lines;
}
