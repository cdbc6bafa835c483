import { element, grouped } from "./dom.js";
import { tokenLines } from "./highlight.js";

const LINES_AT_ONCE = 400;
const CHANGES = { "-": "removed", "+": "added" };
const highlighted = new WeakMap();

/** Lines `first` to `last` of a file, with those of `tests` marked. */
export function sourceView(file, first, last, tests) {
  const isMarked = (line) => tests.some((test) => test.startLine <= line && line <= test.endLine);
  const rows = linesOfFile(file)
    .slice(first - 1, last)
    .map((tokens, index) => ({
      tokens,
      line: first + index,
      kind: isMarked(first + index) && "marked",
    }));
  return codeView(rows);
}

export function diffView(file, hunks) {
  const rows = hunks.flatMap(({ oldStart, lines }, index) => {
    const added = lines.filter((line) => line.startsWith("+")).map((line) => line.slice(1));
    const addedLines = tokenLines(added.join("\n"), file.language).values();
    let next = oldStart;
    const changed = lines
      .filter((line) => !line.startsWith("\\"))
      .map(([sign]) => {
        const line = sign === "+" ? undefined : next++;
        const tokens = line ? linesOfFile(file)[line - 1] : addedLines.next().value;
        return { tokens, line, sign, kind: CHANGES[sign] };
      });
    return index === 0 ? changed : [{ tokens: [["⋯"]], kind: "gap" }, ...changed];
  });
  return codeView(rows);
}

function linesOfFile(file) {
  if (!highlighted.has(file)) highlighted.set(file, tokenLines(file.text, file.language));
  return highlighted.get(file);
}

function codeView(rows) {
  const lines = element("div", "lines");
  const more = element("button", { type: "button", className: "more", onclick: showMore });
  function showMore() {
    lines.append(...rows.splice(0, LINES_AT_ONCE).map(codeRow));
    more.textContent = `Show more: ${grouped(rows.length)} lines are left`;
    more.hidden = rows.length === 0;
  }
  showMore();
  return element("div", "code", lines, more);
}

function codeRow({ tokens = [], line, sign, kind }) {
  const spans = tokens.map(([text, token]) => (token ? element("span", token, text) : text));
  const tag = { removed: "del", added: "ins" }[kind] ?? "code";
  return element(
    "div",
    `line ${kind || ""}`,
    element("span", "gutter", line && String(line)),
    element("span", "sign", sign),
    element(tag, "", spans),
  );
}
