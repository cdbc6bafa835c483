// Audits the example tests in test/cases/labelled, with scripted verdicts, and photographs the report.
// Usage: node scripts/report-screenshot.js [FILE] [light|dark]
import { join } from "node:path";
import { launchBrowser, openFile } from "../test/support/browser.js";
import { loadCases } from "../test/support/cases.js";
import { withCleanup } from "../test/support/cleanup.js";
import { judging, useModel } from "../test/support/model-server.js";
import { CHECKOUT } from "../test/support/paths.js";
import { createRepo } from "../test/support/repo.js";

const [path = join(CHECKOUT, "docs", "report.png"), colorScheme = "light"] = process.argv.slice(2);

const drop = (category, reason, more) => ({ action: "delete", category, reason, ...more });
const merge = {
  action: "merge",
  mergeGroup: "units",
  reason: "Three tests check one unit each, in the same way.",
  code: '@pytest.mark.parametrize("text, seconds", [("5s", 5), ("2m", 120), ("1h", 3600)])\ndef test_units(text, seconds):\n    assert parse(text) == seconds',
};
const VERDICTS = {
  test_owner_may_edit: drop(
    "duplicate",
    "Another test makes the same check, and also checks that a stranger is refused.",
    { coveredBy: "test_owner_may_edit_and_stranger_may_not" },
  ),
  test_currency_constant: drop("change-detector", "It repeats a constant from the code."),
  test_invoice_keeps_its_number: drop("trivial", "It checks that a dataclass stores a field."),
  test_split_gives_a_list: drop("trivial", "The exact result is already checked next door."),
  test_parser_uses_findall: drop("change-detector", "It reads the source, not the behaviour."),
  "can be constructed": drop("trivial", "Every other test constructs a cache."),
  "has a get method": drop("trivial", "Every test that calls get would notice."),
  "spy returns what it is told": drop("mock-only", "It runs none of the project's code."),
  ...{ test_seconds: merge, test_minutes: merge, test_hours: merge },
};

await withCleanup(async (t) => {
  const browser = await launchBrowser();
  t.onTestFinished(() => browser.close());
  const files = Object.entries(Object.assign({}, ...loadCases("labelled").map((one) => one.files)));
  const repo = createRepo(
    t,
    Object.fromEntries(files.map(([name, text]) => [`shop/${name}`, text])),
  );
  await useModel(
    t,
    repo,
    judging((id) => VERDICTS[id.split("::").at(-1)]),
    "chatEnv",
  );
  console.log((await repo.cli("audit", "--root", "shop")).stdout);

  const report = join(repo.root, "shop", ".tests-diet", "tests-diet.html");
  const { page } = await openFile(browser, report, { colorScheme });
  await page.getByRole("option", { name: /^test_owner_may_edit\b/ }).click();
  await page.screenshot({ path });
});
