import { diffView, sourceView } from "./code.js";
import { badge, element, grouped } from "./dom.js";

const CONTEXT_LINES = 2;
const BAR_QUESTIONS = {
  realDamage: "Its fault would do real damage",
  onlyGuard: "Nothing else would notice",
  fragileCode: "The code is fragile",
  lightToKeep: "It is light to keep",
};

/** The whole of one item. `audit` has the root, the grades' meanings and finds files and tests. */
export function detailOf(item, audit) {
  const { path, tests = [], diffs = [] } = item;
  const place = item.isStale ? undefined : tests[0]?.startLine;
  const cover = audit.test(item.coveredBy);
  return [
    element(
      "p",
      "badges",
      badge(item.action),
      badge(item.grade),
      element("span", "quiet", originOf(item)),
    ),
    element("h2", "", tests.length > 0 ? tests.map(({ name }) => element("span", "", name)) : path),
    element("p", "place", editorLink(audit, path, place)),
    element("p", "reason", item.reason),
    nextStep(item),
    factsOf(item, audit),
    diffs.map((diff) => section("Edit", diffView(audit.file(diff.path), diff.hunks))),
    item.evidence && evidenceOf(item.evidence, audit),
    cover && sourceOf("The test that covers it", audit.file(cover.path), [cover]),
    item.bar && barOf(item.bar),
    !item.isStale &&
      sourceOf(
        "Source",
        audit.file(path),
        tests.filter((test) => test.path === path),
      ),
  ];
}

function section(title, ...children) {
  return element("section", "", element("h3", "", title), children);
}

function originOf({ category, confidence, source }) {
  const by = source && (source === "rule" ? "found by a rule" : "judged by an agent");
  return [category, confidence && `${confidence} confidence`, by].filter(Boolean).join(" · ");
}

function editorLink({ root }, path, line) {
  const parts = `${root}/${path}`.replace(/^\//, "").split("/");
  const encoded = parts.map((part) => encodeURIComponent(part.toWellFormed())).join("/");
  const suffix = line ? `:${line}` : "";
  const href = `vscode://file/${encoded.replace(/^(\w)%3A/, "$1:")}${suffix}`;
  return element("a", { href, title: "Open in VS Code" }, `${path}${suffix}`);
}

function nextStep({ id, action, applied, refusal, isStale }) {
  const note = (text) => element("p", "step warning", text);
  if (refusal) return note(`This edit cannot be made: ${refusal}.`);
  if (isStale) return note("This test has changed or gone since the audit.");
  if (!applied || action === "keep") return undefined;
  if (applied === "never") return element("p", "step", "This is advice: it comes with no edit.");

  const command = `tests-diet apply ${id}`;
  const copy = element("button", { type: "button", ariaLive: "polite" }, "Copy");
  copy.onclick = async () => {
    await navigator.clipboard.writeText(command);
    copy.textContent = "Copied";
  };
  const who =
    applied === "plainly" ? "Plain apply makes this edit" : "Your call: plain apply leaves it";
  return element("p", "step", element("span", "", who), element("code", "", command), copy);
}

function factsOf({ grade, coveredBy, protection, isUntried, tests = [] }, { grades }) {
  const seconds = tests.reduce((total, test) => total + (test.seconds ?? 0), 0);
  const facts = [
    ["Grade", grade && `${grade}: ${grades[grade]}`],
    ["Covered by", coveredBy && element("code", "", coveredBy)],
    ["Protected", protection],
    ["New code", isUntried && "written by a model, and not yet run"],
    ["Run time", seconds >= 0.005 && `${seconds.toFixed(2)} s`],
  ].filter(([, value]) => value);
  const rows = facts.map(([term, value]) => [element("dt", "", term), element("dd", "", value)]);
  return rows.length > 0 && element("dl", "facts", rows);
}

function evidenceOf({ summary, mutantsRun, mutantsKilled, onlyKills, survivors }, audit) {
  const fault = ({ path, line, before, after }) =>
    element(
      "li",
      "",
      editorLink(audit, path, line),
      element("del", "", before),
      element("ins", "", after),
    );
  const faults = (title, list, open) =>
    list.length > 0 &&
    element(
      "details",
      { open },
      element("summary", "", `${title}: ${list.length}`),
      element("ul", "faults", list.map(fault)),
    );
  const score = `caught ${grouped(mutantsKilled)} of ${grouped(mutantsRun)} sampled faults`;
  return section(
    "Evidence",
    element("p", "", summary),
    mutantsRun > 0 &&
      element(
        "label",
        "score",
        element("progress", { max: mutantsRun, value: mutantsKilled }),
        score,
      ),
    faults("Faults that only this test catches", onlyKills, true),
    faults("Faults that it lets through", survivors, false),
  );
}

function barOf(bar) {
  const answers = Object.entries(BAR_QUESTIONS).map(([key, question]) =>
    element("li", bar[key] ? "yes" : "no", element("b", "", bar[key] ? "Yes" : "No"), question),
  );
  return section("The bar: keeping a test takes three", element("ul", "bar", answers));
}

function sourceOf(title, file, tests) {
  if (!file?.text) return undefined;
  const wholeFile = () => sourceView(file, 1, undefined, tests);
  if (tests.length === 0) return section(title, wholeFile());

  const excerpts = tests.map((test) =>
    sourceView(file, Math.max(1, test.startLine - CONTEXT_LINES), test.endLine + CONTEXT_LINES, [
      test,
    ]),
  );
  const shown = element("div", "", excerpts);
  const toggle = element("button", { type: "button", ariaPressed: "false" }, "Whole file");
  toggle.onclick = () => {
    const isWhole = toggle.ariaPressed === "false";
    toggle.ariaPressed = String(isWhole);
    shown.replaceChildren(...(isWhole ? [wholeFile()] : excerpts));
  };
  return section(title, toggle, shown);
}
