import { z } from "zod";
import type { TestId } from "../../domain/ids.ts";
import { readStored } from "../../system/read-stored.ts";
import { writeAtomically } from "../../system/storage.ts";
import { conductOf, emptyLedger, type Ledger, verdictsOn } from "./ledger.ts";

/** The others may be due to a busy machine. */
const LASTING = ["killed", "survived", "passed"] as const;

const entrySchema = z.object({
  key: z.string(),
  alone: z
    .object({ lines: z.record(z.string(), z.array(z.number().int())), whole: z.boolean() })
    .optional(),
  unreliable: z.string().optional(),
  /** Ids of mutants. */
  verdicts: z.partialRecord(z.enum(LASTING), z.array(z.string())),
});

const cacheSchema = z.object({
  version: z.literal(1),
  tests: z.record(z.string(), entrySchema),
});

/** Stands for all the content that a test's verdicts depend on. Undefined for a test that is gone. */
export type KeyOf = (test: TestId) => string | undefined;

/** What earlier runs learnt and still holds. A missing or damaged cache is an empty one. */
export function loadLedger(path: string, keyOf: KeyOf): Ledger {
  const ledger = emptyLedger();
  const entries = readStored(path, cacheSchema)?.tests ?? {};
  for (const [test, { key, alone, unreliable, verdicts }] of Object.entries(entries)) {
    if (key !== keyOf(test)) continue;
    const why = unreliable === undefined ? undefined : { why: unreliable, lasting: true };
    ledger.conduct.set(test, { alone, unreliable: why });
    for (const verdict of LASTING) {
      for (const mutant of verdicts[verdict] ?? []) verdictsOn(ledger, mutant).set(test, verdict);
    }
  }
  return ledger;
}

/** Adds to what the file holds by now, since another run may have written it. */
export function saveLedger(path: string, ledger: Ledger, keyOf: KeyOf): void {
  const entries = new Map<TestId, z.infer<typeof entrySchema>>();
  const merged = loadLedger(path, keyOf);
  for (const [test, { alone, unreliable }] of ledger.conduct) {
    const stored = conductOf(merged, test);
    if (!stored.alone?.whole) stored.alone = alone ?? stored.alone;
    if (unreliable?.lasting) stored.unreliable = unreliable;
  }
  for (const [mutant, verdicts] of ledger.verdicts) {
    for (const [test, verdict] of verdicts) {
      conductOf(merged, test);
      // The kills of a test that failed its control are void, even if the cause may pass.
      if (!ledger.conduct.get(test)?.unreliable) verdictsOn(merged, mutant).set(test, verdict);
    }
  }

  for (const [test, { alone, unreliable }] of merged.conduct) {
    const key = keyOf(test);
    if (key) entries.set(test, { key, alone, unreliable: unreliable?.why, verdicts: {} });
  }
  for (const [mutant, verdicts] of merged.verdicts) {
    for (const [test, verdict] of verdicts) {
      const lists = entries.get(test)?.verdicts;
      if (!lists || verdict === "unclear" || verdict === "unapplied") continue;
      lists[verdict] ??= [];
      lists[verdict].push(mutant);
    }
  }
  writeAtomically(path, JSON.stringify({ version: 1, tests: Object.fromEntries(entries) }));
}
