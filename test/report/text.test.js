import fc from "fast-check";
import { marked } from "marked";
import { expect, test } from "vitest";
import { codeSpan, escapeMarkdown, fence } from "../../src/domain/markdown.ts";
import { auditedRepo } from "./support.js";

test("the summary counts the savings, and passes on no terminal or workflow command", async (t) => {
  const { stdout } = await auditedRepo(t);

  expect(stdout).toContain("`tests-diet apply` makes 2 edits, which saves 2 tests and 6 lines.");
  expect(stdout).toContain("Left to you: 1 edit.");
  expect(stdout).not.toContain("\u001b");
  expect(stdout).not.toMatch(/^\s*::/m);
});

test("each Markdown section stands alone, with the very patch that apply makes", async (t) => {
  const { repo, written } = await auditedRepo(t);
  const [, cart, order] = written("md").split(/^## /m);
  const [{ text: patch }] = marked.lexer(cart).filter(({ type }) => type === "code");
  const [, id] = /- Apply: `tests-diet apply (\w+)`/.exec(cart);

  await repo.cli("apply", id);
  const applied = repo.read("test/cart.test.js");
  repo.git("checkout", ".");
  repo.write({ "../patch": `${patch}\n` });
  repo.git("apply", "../patch");

  expect(applied).not.toMatch(/totals again|empty/);
  expect(repo.read("test/cart.test.js")).toBe(applied);
  expect(order).toContain("Ask a person first");
  expect(marked.parse(written("md"))).not.toMatch(/<(img|script|a|!--)/);
});

test("report follows a test that moved, and offers no edit for one that changed", async (t) => {
  const { repo, written } = await auditedRepo(t);
  const stored = written("json");
  repo.replace("test/cart.test.js", "import", "\n\nimport");
  repo.replace("test/é #1/order.test.js", "() => {}", "() => ship()");

  expect(await repo.cli("report")).toMatchObject({ code: 0 });

  const [, cart, order] = written("md").split(/^## /m);
  expect(cart).toContain("::totals again`, lines 9-11");
  expect(order).toMatch(/Cannot be applied: .*changed since the audit/);
  expect(order).not.toContain("```diff");
  expect(written("json")).toBe(stored);
});

test("an edit that cannot be made says why, and counts in no saving", async (t) => {
  const { repo, written } = await auditedRepo(t);
  repo.replace("test/cart.test.js", "toBe(empty)", "toBe(empty + 1)");

  const { stdout } = await repo.cli("report");

  expect(stdout).toContain("cannot be applied: totals again changed since the audit");
  for (const summary of [stdout, written("md")]) {
    expect(summary).toContain("makes 1 edit, which saves 1 test and 3 lines.");
    expect(summary).toContain("Cannot be applied: 1 edit.");
  }
});

const PIECES = [
  ..."`*_[]()<>!#|~\\&-+=.:$ \n",
  "```",
  "a",
  "1",
  "<!--",
  "&lt;",
  "http://a.b",
  "www.a.b",
  "@a",
  "a@b.c",
];
const markup = fc
  .array(fc.constantFrom(...PIECES), { size: "medium" })
  .map((parts) => `${parts.join("")}x`);
const ENTITIES = { "&lt;": "<", "&gt;": ">", "&amp;": "&", "&quot;": '"' };

test.for([
  ["escapeMarkdown", escapeMarkdown, /^<p>([^<]*)<\/p>\n$/],
  ["codeSpan", codeSpan, /^<p><code>([^<]*)<\/code><\/p>\n$/],
  ["fence", fence, /^<pre><code>([^<]*)<\/code><\/pre>\n$/],
])("%s renders any text as that text", ([, write, shape]) => {
  const words = (text) => text.replaceAll("\u2060", "").trim().split(/\s+/);
  const property = fc.property(markup, (text) => {
    const shown = shape.exec(marked.parse(write(text)))?.[1];
    expect(words(shown.replace(/&\w+;/g, (entity) => ENTITIES[entity]))).toEqual(words(text));
  });
  fc.assert(property, { seed: 5, numRuns: 500 });
});

test("text makes no mention, reference, marker or table cell", () => {
  expect(escapeMarkdown("@octocat #12 GH-3")).not.toMatch(/@o|#1|GH-3/);
  expect(codeSpan("<!-- tests-diet -->")).not.toContain("<!--");
});
