import { expect, test } from "vitest";
import { promisesInForce } from "../../src/domain/promises.ts";

test("a promise follows its test through merges, and lasts while any test that it covers is gone", () => {
  const promises = [
    { keep: "wider table", covers: "table", succeeds: true },
    { keep: "table", covers: "cover", succeeds: true },
    { keep: "other table", covers: "unpromised", succeeds: true },
    { keep: "cover", covers: "deleted" },
    { keep: "cover", covers: "restored" },
  ];

  const inForce = promisesInForce(promises, (test) => test === "restored");

  expect(inForce).toEqual(
    ["cover", "table", "wider table"].map((keep) => ({ keep, covers: "deleted" })),
  );
});
