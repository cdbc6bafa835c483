import fc from "fast-check";
import { expect, test } from "vitest";
import { reconcile } from "../../src/rules/reconcile.ts";

const TESTS = [..."abcdef"];
const someTests = fc.subarray(TESTS, { maxLength: 2 });
const findingsFrom = (source, actions) =>
  fc.uniqueArray(
    fc
      .record({
        test: fc.constantFrom(...TESTS),
        action: fc.constantFrom(...actions),
        covers: someTests,
      })
      .map(({ test, action, covers }) => ({
        test,
        action,
        source,
        testHash: "",
        mergeGroup: action === "merge" ? source : null,
        newCode:
          action === "merge" || (action === "rewrite" && source === "agent") ? {} : undefined,
        reliesOn: action === "delete" ? covers.map((cover) => ({ test: cover })) : [],
      })),
    { selector: ({ test }) => test },
  );
const losesChecks = ({ action, source }) =>
  action === "delete" || (source === "agent" && action !== "keep");

test("whatever rules and agents propose, nothing that is kept or relied on loses its checks", () => {
  const proposals = fc.record({
    ofRules: findingsFrom("rule", ["delete", "merge", "rewrite"]),
    ofAgents: findingsFrom("agent", ["keep", "delete", "merge", "rewrite"]),
    kept: someTests,
    promised: someTests,
  });

  fc.assert(
    fc.property(proposals, ({ ofRules, ofAgents, kept, promised }) => {
      const findings = reconcile(
        {
          ofRules: ofRules.filter(({ test }) => !kept.includes(test)),
          ofAgents,
          protections: new Map(),
          isKept: (id) => kept.includes(id),
        },
        { standing: [], promised: new Map(promised.map((id) => [id, "gone"])) },
      );

      const needed = [
        ...kept,
        ...promised,
        ...findings.flatMap(({ reliesOn }) => reliesOn.map(({ test }) => test)),
      ];
      const agentMerges = (all) =>
        all.filter(({ action, source }) => action === "merge" && source === "agent").length;
      expect(findings.filter((each) => losesChecks(each) && needed.includes(each.test))).toEqual(
        [],
      );
      expect(new Set(findings.map(({ test }) => test)).size).toBe(findings.length);
      expect([0, agentMerges(ofAgents)]).toContain(agentMerges(findings));
    }),
    { seed: 4, numRuns: 500 },
  );
});
