import { expect, test } from "vitest";
import { bareAction } from "../support/github/bare-action.js";
import { playLoop } from "../support/github/loop.js";
import { warningsOf } from "../support/github/reviewed.js";
import { CART } from "../support/github/shop.js";

test("a pull request is tested, reviewed and pruned by the bundle alone", async (t) => {
  const { hub, model, pull, jobs } = await playLoop(t, { actionFolder: bareAction(t) });
  const { record, broken, mended, review, apply } = jobs;

  expect(Object.values(jobs).flatMap(warningsOf)).toEqual([]);
  expect(record.outputs).toMatchObject({ verdict: "passed", "tests-run": "4" });
  expect(broken.code).toBe(1);
  expect(broken.outputs).toMatchObject({ "tests-run": "1", "tests-failed": "1" });
  expect(broken.summary).toContain("assert 499 == 0");
  expect(broken.commands).toContainEqual(
    expect.objectContaining({
      name: "error",
      properties: expect.stringContaining("file=tests/test_shipping.py,line=6"),
    }),
  );
  expect(mended.code).toBe(0);

  expect(model.requests).not.toEqual([]);
  expect(review.summary).toMatch(/test_subtotal_is_an_int.* · measured/);
  expect(pull.reviews()).toHaveLength(1);
  expect(mended.calls.length + review.calls.length).toBeLessThanOrEqual(15);

  expect(apply.outputs.commit).toBe(pull.head());
  expect(pull.read(CART)).not.toMatch(/test_subtotal_again|test_subtotal_is_an_int/);
  hub.repo.git("pull", hub.store.bare, pull.record.branch);
  expect(hub.repo.read(CART)).toContain("@pytest.mark.parametrize");
  expect((await hub.repo.pytest()).stdout).toContain("7 passed");
});
