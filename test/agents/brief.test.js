import { expect, test } from "vitest";
import { agentRepo } from "../support/agent-suite.js";
import { call, judging } from "../support/model-server.js";

const files = {
  "shop.py": `from rates import rate_for


def total(prices):
    return sum(prices) * rate_for("de")


def unrelated():
    return "never named or run"
`,
  "conftest.py": "import pytest\n\n\n@pytest.fixture\ndef basket():\n    return [2, 3]\n",
  "tests/test_old.py": `from shop import total


def test_old_total(basket):
    assert total(basket) == 10, "doubles"


def test_far_away():
    assert sorted("ba") != list("ba")
`,
  "tests/test_shop.py": "from shop import total\n\n\ndef test_empty():\n    assert not total([])\n",
};
const ADDED = `

def test_total(basket):
    assert total(basket) == 10, "doubles it"


def test_nothing():
    pass
`;
const rates = (comment) =>
  `def rate_for(country):\n    return 1 + 1 if country else "${comment}"\n`;

test("a brief holds the new tests, their code, a similar test, rule findings and evidence", async (t) => {
  const broken = { action: "rewrite", code: "def test_total(basket:\n    pass" };
  const { repo, model, audit } = await agentRepo(
    t,
    (request) =>
      judging((id) => (request.turn === 0 && id.endsWith("total") ? broken : undefined))(request),
    { modules: [], files: { ...files, "rates.py": rates("only run, never named") } },
  );
  repo.write({ "tests/test_shop.py": files["tests/test_shop.py"] + ADDED });

  await audit("--base", "main");

  const [{ brief, wanted }, { results }] = model.requests;
  expect(wanted).toEqual({ "tests/test_shop.py": ["test_total", "test_nothing"] });
  expect(brief).toContain("@pytest.fixture\ndef basket():");
  expect(brief).toContain("def total(prices):");
  expect(brief).toContain("only run, never named");
  expect(brief).toContain("## Similar test tests/test_old.py::test_old_total");
  expect(brief).toMatch(/^- test_nothing: Rules: delete\./m);
  expect(brief).toMatch(/^- test_total: .*mutant/m);
  expect(brief).not.toMatch(/never named or run|test_far_away|test_empty\(/);
  expect(results[0]).toContain("not a valid, unindented test function");
});

test("an untracked module that a test runs reaches the model neither as code nor as a mutant", async (t) => {
  const { repo, model, audit } = await agentRepo(t, undefined, { modules: [], files });
  repo.write({ "rates.py": rates("PRIVATE") });

  await audit("--only", "tests/test_old.py");

  expect(model.requests[0].brief).toMatch(/^- test_old_total: .*mutant/m);
  expect(model.requests[0].raw).not.toMatch(/PRIVATE|rates\.py/);
});

test("neither a brief nor a search is filled with built, minified or private namesakes", async (t) => {
  const namesake = (note) => `export function cartTotal() {\n  return "${note}";\n}\n`;
  const { model, audit } = await agentRepo(
    t,
    (request) =>
      request.turn === 0 ? { calls: [call("search", { text: "BUILT" })] } : judging()(request),
    {
      files: {
        "dist/cart.js": namesake("BUILT"),
        "static/cart.js": namesake("MINIFIED").replaceAll("\n", ";".repeat(500)),
        "scripts/report.js": 'import "./a.js";\nconst full = "PRIVATE";\n',
      },
    },
  );

  await audit();

  expect(model.requests[0].brief.match(/(?<=^## Code in ).*/gm)).toEqual(["src/cart.js"]);
  expect(model.requests[1].results).toEqual(["No match."]);
});
