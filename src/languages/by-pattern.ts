import type { LanguageSetting } from "../config/schema.ts";
import type { NamedSpan } from "./cases.ts";
import { firstOffset } from "./lines.ts";
import { titleOf } from "./syntax.ts";

const DEFAULT_START =
  /^\s*(?:(?:def|fn|fun|func|function|sub|proc)\s+(test\w*)|@?(?:test|it)[\s(]+["'](.+?)["'])/i;
const CLOSER = /^\s*(?:[)\]}]|(?:end\w*|done|fi|esac)\b)/i;
const STRING = String.raw`"""[^]*?"""|"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|${"`[^`]*`"}`;
const LINE_COMMENT = String.raw`(?<!\S)(?://|#(?![[{])|--(?=\s)).*`;
const BLOCK_COMMENT = String.raw`/\*[^]*?(?:\*/|$(?![^]))`;

type Line = { start: number; text: string; code: string };

/** Tests in a language that the user described by regular expressions. */
export function findByPattern(
  text: string,
  setting: LanguageSetting,
): { found: NamedSpan[]; problem?: string } {
  const caseStart = setting.caseStart === undefined ? DEFAULT_START : new RegExp(setting.caseStart);
  const attribute = setting.attribute === undefined ? undefined : new RegExp(setting.attribute);
  const lines = linesOf(text, setting.blockComments ?? false);
  const found: NamedSpan[] = [];
  let problem: string | undefined;

  for (let index = 0, free = 0; index < lines.length; index++) {
    const line = lines[index] as Line;
    const match = isCode(line) ? caseStart.exec(line.text) : null;
    if (!match) continue;

    let first = index;
    while (first > free && attribute?.test(lines[first - 1]?.text ?? "")) first--;
    let header = index;
    while (header + 1 < lines.length && attribute?.test(lines[header]?.text ?? "")) header++;
    const hasBraces = /\{\s*(?:\|.*\||\}\W*)?$/.test(lines[header]?.code ?? "");
    const opensBelow = /^\s*\{/.test(lines[header + 1]?.code ?? "");
    const blocks = setting.blocks ?? (hasBraces || opensBelow ? "braces" : "indent");
    const last = (blocks === "braces" ? endByBraces : endByIndent)(lines, header);
    if (last === undefined) problem ??= `the end of the test on line ${index + 1} is unclear`;

    const [from, to] = [lines[first] as Line, lines[last ?? index] as Line];
    found.push({
      name: titleOf(
        match.slice(1).find(Boolean) ?? lines[header]?.text.replace(/\{\s*$/, "") ?? "",
      ),
      span: { start: from.start + marginOf(from), end: to.start + to.text.trimEnd().length },
    });
    index = last ?? index;
    free = index + 1;
  }
  return { found, problem };
}

/** `code` is the line with comments blanked and strings filled with NUL. */
function linesOf(source: string, blockComments: boolean): Line[] {
  let next = firstOffset(source);
  const text = source.slice(next);
  const comment = blockComments ? `${LINE_COMMENT}|${BLOCK_COMMENT}` : LINE_COMMENT;
  const code = text
    .replace(new RegExp(`(${STRING})|${comment}`, "g"), (token, string) =>
      token.replace(/[^\r\n]/g, string ? "\0" : " "),
    )
    .split("\n");

  return text.split("\n").map((line, index) => {
    const start = next;
    next += line.length + 1;
    return { start, text: line.replace(/\r$/, ""), code: code[index] ?? "" };
  });
}

function isCode({ code }: Line): boolean {
  return /[^\s\0]/.test(code);
}

/** The line that closes every bracket. It is trusted only if the indentation agrees. */
function endByBraces(lines: readonly Line[], header: number) {
  const margin = marginOf(lines[header] as Line);
  let depth = 0;
  let hasOpened = false;
  for (let index = header; index < lines.length; index++) {
    const line = lines[index] as Line;
    const isOuter = index > header && /^\s*[^\s\0{)#]/.test(line.code) && marginOf(line) <= margin;
    for (const [bracket] of line.code.matchAll(/[{}]/g)) {
      depth += bracket === "{" ? 1 : -1;
      if (depth < 0) return undefined;
      hasOpened = true;
    }
    if (!hasOpened && /;\s*$/.test(line.code)) return undefined;
    if (hasOpened && depth === 0) {
      const endsThere = /\}[\s);,]*$/.test(line.code);
      return endsThere && marginOf(line) === margin ? index : undefined;
    }
    if (isOuter) return undefined;
  }
  return undefined;
}

function endByIndent(lines: readonly Line[], header: number) {
  const margin = marginOf(lines[header] as Line);
  let last = header;
  for (let index = header + 1; index < lines.length; index++) {
    const line = lines[index] as Line;
    const isInString =
      line.code.startsWith("\0") && lines[index - 1]?.code.trimEnd().endsWith("\0");
    const isDeeper = marginOf(line) > margin;
    if (isInString || isDeeper) last = index;
    else if (marginOf(line) === margin && CLOSER.test(line.code)) {
      last = index;
      if (!/[:{(]\s*$/.test(line.code)) break;
    } else if (/\S/.test(line.code)) break;
  }
  return last;
}

function marginOf(line: Line): number {
  return line.text.search(/\S/);
}
