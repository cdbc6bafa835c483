import { readFileSync } from "node:fs";
import { join } from "node:path";
import { judging, useModel } from "../support/model-server.js";
import { createRepo } from "../support/repo.js";

export const HOSTILE = "</script><img src=x onerror=alert(1)> <!-- scripts --> $& @octocat [a](b)";

const CART = `import { empty, total } from "../cart.js";

test("totals", () => {
  expect(total([1])).toBe(1);
});

test("totals again", () => {
  expect(total([1])).toBe(empty);
});

test(${JSON.stringify(HOSTILE)}, () => {
  log("\`\`\`\\n</style></script><script>alert(2)</script>");
});
`;

const VERDICTS = {
  "totals again": { action: "delete", coveredBy: "totals", reason: "Repeats its neighbour." },
  ships: { action: "delete", confidence: "low", reason: "Checks a constant." },
  [HOSTILE]: { action: "delete", reason: `${HOSTILE}\n\u001b[31m::error::red` },
};

/** A repository that a scripted model has audited, with the audit's terminal output. */
export async function auditedRepo(t) {
  const repo = createRepo(t, {
    "test/cart.test.js": CART,
    "test/é #1/order.test.js": 'test("ships", () => {});\ntest("pays", () => {});\n',
  });
  await useModel(
    t,
    repo,
    judging((id) => VERDICTS[id.replace(/^.*?::/, "")]),
  );
  const { stdout } = await repo.cli("audit");
  const path = (extension) => join(repo.root, ".tests-diet", `tests-diet.${extension}`);
  const written = (extension) => readFileSync(path(extension), "utf8");
  return { repo, stdout, path, written };
}
