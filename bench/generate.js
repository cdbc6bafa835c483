// Writes a git repository of N modules with ten tests each, for the benchmarks.
// Usage: node bench/generate.js FOLDER MODULES
import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";

const MODULES_PER_PACKAGE = 25;
const CORE_MODULES = 5;

/**
 * The same `count` always gives the same commit. Every package uses `shop.core`; a module also
 * imports two earlier ones of its own package, and now and then the base of an earlier package.
 * Returns each module's `source` and `test` paths. Nothing imports the last one.
 */
export function generateRepository(folder, count) {
  if (existsSync(folder)) throw new Error(`${folder} already exists. Name a new folder.`);
  const random = seededRandom(1);
  const modules = Array.from({ length: count }, (_, index) => describeModule(index));
  const files = {
    ".gitignore": "__pycache__/\n.testmondata*\n",
    "README.md": "# shop\n\nA generated project.\n",
    "pyproject.toml": `[project]\nname = "shop"\nversion = "1.0"\n\n[tool.pytest.ini_options]\ntestpaths = ["tests"]\npythonpath = ["."]\n`,
    "shop/__init__.py": "",
    "tests/conftest.py":
      "import pytest\n\n\n@pytest.fixture\ndef amounts():\n    return [3, 1, 2]\n",
  };
  for (const module of modules) {
    const imported = importsOf(module.index, random).map((index) => modules[index]);
    files[`shop/${module.package}/__init__.py`] = "";
    files[module.source] = sourceOf(module, imported);
    files[module.test] = testsOf(module);
  }
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), text);
  }
  commitAll(folder);
  return modules.map(({ source, test }) => ({ source, test }));
}

function describeModule(index) {
  const group = index < CORE_MODULES ? "core" : `area${Math.floor(index / MODULES_PER_PACKAGE)}`;
  return {
    index,
    package: group,
    name: `shop.${group}.item${index}`,
    source: `shop/${group}/item${index}.py`,
    test: `tests/${group}/test_item${index}.py`,
    rate: 2 + (index % 7),
  };
}

function importsOf(index, random) {
  if (index < CORE_MODULES) return index > 0 ? [index - 1] : [];
  const below = (limit) => Math.floor(random() * limit);
  const area = Math.floor(index / MODULES_PER_PACKAGE);
  const start = Math.max(CORE_MODULES, area * MODULES_PER_PACKAGE);
  const siblings = index > start ? [0, 1].map(() => start + below(index - start)) : [];
  const distant = area > 1 && random() < 0.3 ? [(1 + below(area - 1)) * MODULES_PER_PACKAGE] : [];
  return [...new Set([below(CORE_MODULES), ...siblings, ...distant])];
}

function sourceOf({ index, rate }, imported) {
  const imports = imported.map((other) => `from ${other.name} import scale${other.index}\n`);
  const calls = imported.map((other) => `scale${other.index}(amount)`);
  return `"""Prices and stock of item ${index}."""

from dataclasses import dataclass

${imports.join("")}
RATE = ${rate}
LIMIT = ${100 + index}


def scale${index}(amount):
    return amount * RATE


def clamp(amount):
    if amount < 0:
        return 0
    if amount > LIMIT:
        return LIMIT
    return amount


def total(amounts):
    result = 0
    for amount in amounts:
        result += scale${index}(amount)
    return result


def quotes(amount):
    return [${[`scale${index}(amount)`, ...calls].join(", ")}]


def parse(text):
    name, _, amount = text.partition("=")
    if not amount.isdigit():
        raise ValueError(f"no amount for {name}")
    return Stock(name, int(amount))


@dataclass
class Stock:
    name: str
    amount: int

    def take(self, amount):
        self.amount = clamp(self.amount - amount)
        return self.amount
`;
}

function testsOf({ index, name, rate }) {
  const checks = {
    "scale()": `assert scale${index}(3) == ${3 * rate}`,
    "clamp_keeps_a_small_amount()": "assert clamp(7) == 7",
    "clamp_is_never_negative()": "assert min(clamp(-1), clamp(-9)) == 0",
    "clamp_stops_at_the_limit()": `assert clamp(10**6) == ${100 + index}`,
    "total(amounts)": `assert total(amounts) == ${6 * rate}`,
    "total_of_nothing()": "assert not total([])",
    "quotes_grow_with_the_amount()": "assert quotes(2) == [2 * quote for quote in quotes(1)]",
    "parse()": 'assert parse("tea=4") == Stock("tea", 4)',
    "parse_needs_an_amount()": 'with pytest.raises(ValueError, match="tea"):\n        parse("tea")',
    "take()": 'assert Stock("tea", 5).take(2) == 3',
  };
  const tests = Object.entries(checks).map(([head, body]) => `def test_${head}:\n    ${body}\n`);
  const imports = `import pytest\n\nfrom ${name} import Stock, clamp, parse, quotes, scale${index}, total\n`;
  return [imports, ...tests].join("\n\n");
}

function commitAll(folder) {
  const date = "2020-01-01T00:00:00Z";
  const env = { ...process.env, GIT_AUTHOR_DATE: date, GIT_COMMITTER_DATE: date };
  const identity = ["-c", "user.name=Benchmark", "-c", "user.email=benchmark@example.invalid"];
  const git = (...args) => execFileSync("git", [...identity, ...args], { cwd: folder, env });
  git("init", "--quiet", "--initial-branch=main");
  git("add", "--all");
  git("commit", "--quiet", "--no-gpg-sign", "--message=Generate the project");
}

/** The Park-Miller generator. */
function seededRandom(seed) {
  let state = seed;
  return () => {
    state = (state * 48_271) % 2_147_483_647;
    return state / 2_147_483_647;
  };
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  const [folder, count] = process.argv.slice(2);
  if (!folder || !/^[1-9]\d*$/.test(count ?? "")) {
    console.error("Usage: node bench/generate.js FOLDER MODULES");
    process.exit(1);
  }
  generateRepository(resolve(folder), Number(count));
}
