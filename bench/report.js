// Times the writing of the reports, and the page in Chromium, at a tenth of a size and at that size.
// Usage: node bench/report.js [TESTS]
//
// The suite is generated, with ten tests in a file. A scripted model says to delete every fifth.
import { statSync } from "node:fs";
import { join } from "node:path";
import { launchBrowser, openFile } from "../test/support/browser.js";
import { withCleanup } from "../test/support/cleanup.js";
import { judging, useModel } from "../test/support/model-server.js";
import { createRepo } from "../test/support/repo.js";

const largest = Number(process.argv[2] ?? 50_000);

function suiteOf(tests) {
  const files = Array.from({ length: tests / 10 }, (_, file) => {
    const cases = Array.from(
      { length: 10 },
      (_, row) =>
        `test("case ${file} ${row}", () => {\n  expect(total(${file}, ${row})).toBe(${file + row});\n});\n`,
    );
    const head = 'import { expect, test } from "vitest";\nimport { total } from "shop";\n';
    return [`test/part${file % 50}/total${file}.test.js`, [head, ...cases].join("\n")];
  });
  return Object.fromEntries(files);
}

async function milliseconds(work) {
  const start = performance.now();
  await work();
  return Math.round(performance.now() - start);
}

async function measure(t, tests) {
  const repo = createRepo(t, suiteOf(tests));
  await useModel(
    t,
    repo,
    judging((id) => (/ [05]$/.test(id) ? { action: "delete" } : undefined)),
  );
  await repo.cli("audit");
  const write = await milliseconds(() => repo.cli("report"));

  const path = join(repo.root, ".tests-diet", "tests-diet.html");
  const browser = await launchBrowser();
  t.onTestFinished(() => browser.close());
  const { page } = await openFile(browser, path);
  const open = await milliseconds(() => page.reload());

  const session = await page.context().newCDPSession(page);
  await session.send("Performance.enable", { timeDomain: "threadTicks" });
  const busySeconds = async () => {
    await page.evaluate(() => new Promise(requestAnimationFrame));
    const { metrics } = await session.send("Performance.getMetrics");
    return metrics.find(({ name }) => name === "TaskDuration").value;
  };
  const cpuOf = async (action) => {
    const before = await busySeconds();
    await action();
    return Math.round(1000 * ((await busySeconds()) - before));
  };
  return {
    tests,
    megabytes: Number((statSync(path).size / 1e6).toFixed(1)),
    "report ms": write,
    "open ms": open,
    "filter CPU ms": await cpuOf(() => page.locator(".keep input").press("Space")),
    "search CPU ms": await cpuOf(() => page.fill("#search", "case 1")),
    "step CPU ms": await cpuOf(() => page.press("#list", "End")),
  };
}

const rows = [];
for (const tests of [largest / 10, largest]) rows.push(await withCleanup((t) => measure(t, tests)));
console.table(rows);
