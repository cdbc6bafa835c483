import { describe, expect, test } from "vitest";
import { startGitHub } from "../support/github/index.js";
import { APPLY, REVIEW, reviewedPull } from "../support/github/reviewed.js";
import { pyTest, SHOP } from "../support/github/shop.js";

const [A, B] = ["tests/test_a.py", "tests/test_b.py"];
const SEVEN = "assert subtotal([7]) == 7";
const EIGHT = "assert subtotal([8]) == 8";
const fileOf = (...tests) => `from shop.cart import subtotal\n${tests.join("")}`;
const COVER = fileOf(pyTest("test_cover", SEVEN));
const hasBlock = ({ body }) => body.includes("```suggestion");

describe.concurrent("the cover of a deletion", () => {
  test("is not deleted by a later scheduled audit", async (t) => {
    const hub = await startGitHub(t, {
      ...SHOP,
      "tests-diet.config.json": '{ "evidenceSeconds": 0 }',
      [A]: COVER + pyTest("test_copy", SEVEN),
    });
    const permissions = { contents: "write", issues: "write", "pull-requests": "write" };
    const audit = () => hub.run(hub.event("schedule"), {}, { permissions });
    await audit();
    hub.pullRequest(hub.store.issues[0]).merge();
    hub.push({ [A]: COVER + pyTest("test_longer", SEVEN, EIGHT) });

    await audit();

    expect(hub.store.issues.map(({ body }) => body)).toEqual([
      expect.stringContaining("Delete `test_copy`"),
      expect.stringContaining("0 proposals"),
    ]);
  });

  test.for([
    ["stays in a later pull request if the deletion was made", { [A]: COVER }, "0"],
    ["may go in a later pull request if the deletion was not made", {}, "1"],
  ])("%s", async ([, byHand, findings], t) => {
    const files = { ...SHOP, [A]: COVER, [B]: fileOf(pyTest("test_other", EIGHT)) };
    const copied = { [A]: COVER + pyTest("test_copy", SEVEN) };
    const { hub, pull } = await reviewedPull(t, copied, { files });
    // Without `contents: write`, this review removes the thread of a proposal that has lapsed.
    await hub.run(pull.push(byHand), REVIEW);
    pull.merge();

    const later = hub.openPull((repo) => void repo.replace(A, SEVEN, EIGHT));

    expect((await hub.run(later.event(), REVIEW)).outputs.findings).toBe(findings);
  });

  test("is not deleted by another open pull request, unless the first is closed", async (t) => {
    const [nine, ten] = ["assert subtotal([9]) == 9", "assert subtotal([10]) == 10"];
    const files = { ...SHOP, [A]: COVER, [B]: fileOf(pyTest("test_other", nine, ten)) };
    const { hub, pull } = await reviewedPull(
      t,
      { [B]: fileOf(pyTest("test_other", SEVEN)) },
      { files },
    );
    const rival = hub.openPull({ [A]: fileOf(pyTest("test_cover", nine, ten)) });
    const proposed = async () => (await hub.run(rival.event(), REVIEW)).outputs.findings;
    expect(await proposed()).toBe("0");

    hub.store.close(pull.record);
    expect(await proposed()).toBe("1");

    pull.record.state = "open";
    await hub.run(rival.comment("writer", "/tests-diet apply"), APPLY);
    expect(rival.comments().at(-1).body).toMatch(
      /Nothing was applied.*an edit in #1 relies on it/s,
    );
  });
});

describe.concurrent("a project and one inside it", () => {
  const inApi = (files) =>
    Object.fromEntries(Object.entries(files).map(([path, text]) => [`api/${path}`, text]));
  const twins = inApi({ [A]: COVER + pyTest("test_copy", SEVEN) });
  // The outer project keeps the second twin, and the inner one the first.
  const files = { ...inApi(SHOP), "tests-diet.config.json": '{ "keep": ["test_copy"] }' };
  const INNER = { ...REVIEW, root: "api" };

  test("do not both offer a block for the same file", async (t) => {
    const { hub, pull } = await reviewedPull(t, twins, { files });

    await hub.run(pull.event(), INNER);

    expect(pull.threads().map(hasBlock)).toEqual([true, false]);
  });

  test("do not both keep a block if they are reviewed at once", async (t) => {
    const hub = await startGitHub(t, files);
    const pull = hub.openPull(twins);
    const event = pull.event();

    await Promise.all([hub.run(event, REVIEW), hub.run(event, INNER)]);

    expect(pull.threads()).toHaveLength(2);
    expect(pull.threads().filter(hasBlock).length).toBeLessThan(2);
  });
});
