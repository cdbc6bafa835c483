import { auditSuite } from "../../src/commands/audit.ts";
import { DEFAULTS } from "../../src/config/defaults.ts";

/** Python as it is written in these tests: indented to match, with backslashes taken as they stand. */
export function py(strings, ...values) {
  const text = String.raw(strings, ...values)
    .replace(/^\n/, "")
    .trimEnd();
  const margin = /^ */.exec(text)[0];
  return `${text.replace(new RegExp(`^${margin}`, "gm"), "")}\n`;
}

const SHOP = py`
  def fee(grams):
      if grams <= 0:
          raise ValueError("weight must be positive")
      return 3 if grams <= 500 else 7

  def slug(text):
      return "-".join(text.lower().split())

  class Cart:
      def __init__(self):
          self.items = []

      def add(self, item):
          self.items.append(item)
`;

export const IMPORTS = "import pytest\nfrom shop import Cart, fee, slug\n\n";

/** A string is the one test file of a project that has `shop.py`, below the usual imports. */
export function projectOf(files) {
  const given = typeof files === "string" ? { "tests/test_shop.py": IMPORTS + files } : files;
  return { "shop.py": SHOP, ...given };
}

export function treeOf(files) {
  return {
    paths: Object.keys(files).sort(),
    has: (path) => Object.hasOwn(files, path),
    read: (path) =>
      Object.hasOwn(files, path) ? { text: files[path], encoding: "utf8" } : undefined,
  };
}

/** The rules' report on files in memory. No Python runs, so hundreds of cases take a second. */
export function auditOf(files, { settings, ...options } = {}) {
  const project = { stateDir: "no-stored-audit", settings: { ...DEFAULTS, ...settings } };
  return auditSuite(project, { tree: treeOf(projectOf(files)), useModel: false, ...options });
}

/** Each finding's category, by the test's name within its file. */
export async function categoriesOf(files, options) {
  const { findings } = await auditOf(files, options);
  return Object.fromEntries(
    findings.map(({ test, category }) => [test.replace(/^.*?::/, ""), category]),
  );
}
