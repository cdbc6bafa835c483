import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { sumUsage } from "../../src/domain/usage.ts";
import { auditHtml } from "../../src/report/html/audit-html.ts";
import { CHROMIUM, launchBrowser, openFile } from "../support/browser.js";
import { needProgram } from "../support/programs.js";
import { scratchFolder } from "../support/repo.js";
import { auditedRepo, HOSTILE } from "./support.js";

let browser;
afterAll(() => browser?.close());

async function open(t, path, options) {
  needProgram(t, "chromium", CHROMIUM);
  browser ??= await launchBrowser();
  const { page, incidents } = await openFile(browser, path, options);
  t.onTestFinished(() => page.close());
  const texts = (selector) => page.locator(selector).allTextContents();
  const press = async (...keys) => {
    for (const key of keys) await page.keyboard.press(key);
  };
  return { page, incidents, texts, press };
}

/** A report of ten findings in each file, written without an audit. */
function madeUpReport(t, fileCount, fields = {}) {
  const path = (index) => `tests/part${index % 50}/test_${index}.py`;
  const files = Array.from({ length: fileCount }, (_, index) => ({
    path: path(index),
    language: "python",
    tests: 10,
  }));
  const findings = Array.from({ length: fileCount * 10 }, (_, index) => ({
    ...{ id: `id${index}`, path: path(index % fileCount), startLine: 1, endLine: 2 },
    test: `${path(index % fileCount)}::test_number_${index}`,
    ...{
      action: "delete",
      grade: index % 2 ? "proven" : "lossy",
      category: "trivial",
      reason: "Why.",
    },
    ...fields,
  }));
  const report = {
    createdAt: "2027-01-01T00:00:00Z",
    model: null,
    files,
    findings,
    notices: [],
    usage: sumUsage([]),
  };
  const proposals = findings.map((finding) => ({
    findings: [finding],
    applied: "plainly",
    diffs: [],
  }));
  const workspace = { name: "shop", root: "C:\\my code", read: () => "def test():\n    pass\n" };
  const file = join(scratchFolder(t), "report.html");
  writeFileSync(file, auditHtml(report, proposals, workspace));
  return file;
}

test("an audit's page shows totals, diffs and links, and hostile text as text", async (t) => {
  const { path } = await auditedRepo(t);
  const { page, incidents, texts, press } = await open(t, path("html"));

  expect((await texts(".value")).slice(0, 3)).toEqual(["5", "3", "7"]);
  expect(await texts("#detail del")).toContain('test("totals again", () => {');
  expect(await texts("#detail ins")).toEqual(['import { total } from "../cart.js";']);
  expect(await texts("#detail ins .keyword")).toEqual(["import", "from"]);
  expect(await texts(".marked code")).toContain('test("totals", () => {');

  await press("j");
  expect(await texts("#detail h2")).toEqual([HOSTILE]);
  expect(await page.textContent(".reason")).toContain(HOSTILE);
  expect((await texts("#detail del")).join()).toContain("<script>alert(2)</script>");

  await press("j");
  const link = await page.getAttribute(".place a", "href");
  expect(decodeURIComponent(new URL(link).pathname)).toMatch(
    /repo\/test\/é #1\/order\.test\.js:1$/,
  );
  expect(link).toMatch(/^vscode:\/\/file\//);
  expect(await page.locator("img").count()).toBe(0);
  expect(incidents).toEqual([]);
});

test("50,000 tests are searched, filtered and browsed by keyboard, a screenful at a time", async (t) => {
  const { page, incidents, texts, press } = await open(t, madeUpReport(t, 5000));

  await press("/", "Enter", "End");
  expect(await texts("#detail h2")).toEqual(["test_number_49999"]);
  expect(await page.locator("*").count()).toBeLessThan(1000);

  await press("Shift+Tab", "ArrowDown", "ArrowDown");
  expect(await texts("#count")).toEqual(["Findings: 1,000 of 50,000"]);
  await press("ArrowRight", "ArrowDown");
  expect(await texts("#count")).toEqual(["Findings: 10 of 50,000"]);

  await press("Home", "/");
  await page.keyboard.insertText("NUMBER_4999 part4");
  await page.selectOption("#grade", "proven");
  expect(await texts("#list .name")).toEqual(
    [4999, 49991, 49993, 49995, 49997, 49999].map((index) => `test_number_${index}`),
  );

  await page.getByRole("checkbox", { name: /^delete/ }).uncheck();
  expect(await texts("#detail")).toEqual(["Nothing matches these filters."]);
  expect(incidents).toEqual([]);
});

test("the evidence shows the faults that only this test catches, linked to their lines", async (t) => {
  const onlyKills = [{ path: "shop/tax.py", line: 7, before: "a < b", after: "a <= b" }];
  const evidence = {
    summary: "It is alone.",
    mutantsRun: 4,
    mutantsKilled: 3,
    onlyKills,
    survivors: [],
  };
  const { page, texts } = await open(t, madeUpReport(t, 1, { evidence }));

  expect(await texts(".score")).toEqual(["caught 3 of 4 sampled faults"]);
  expect(await texts(".faults li > *")).toEqual(["shop/tax.py:7", "a < b", "a <= b"]);
  expect(await page.getAttribute(".faults a", "href")).toBe(
    "vscode://file/C:/my%20code/shop/tax.py:7",
  );
});

test("the page follows the system's theme until its button changes it", async (t) => {
  const { page } = await open(t, madeUpReport(t, 0), { colorScheme: "dark" });
  const brightness = () =>
    page.evaluate(() => Number(getComputedStyle(document.body).backgroundColor.match(/\d+/)[0]));

  expect(await brightness()).toBeLessThan(50);
  await page.getByRole("button", { name: "Dark" }).press("Enter");
  expect(await brightness()).toBeGreaterThan(200);
  expect(await page.textContent("#detail")).toBe("The audit found nothing to change.");
});
