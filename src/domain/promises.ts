import { groupBy } from "./collections.ts";
import { carriesEdit, guardsOf } from "./edit-units.ts";
import type { Finding } from "./finding.ts";
import { siblingId, type TestId } from "./ids.ts";

/**
 * Once `covers` is gone, `keep` must stay. If `keep` `succeeds` it, as a merge does its members,
 * `keep` only takes over the promises that were made about `covers`.
 */
export type CoverPromise = { keep: TestId; covers: TestId; succeeds?: boolean };

/** What these findings would promise if they were applied. */
export function promisesOf(findings: readonly Finding[]): CoverPromise[] {
  return findings.filter(carriesEdit).flatMap((finding) => {
    const covers = finding.test;
    const successor = successorOf(finding);
    return [
      ...[...new Set(guardsOf(finding))].map((keep) => ({ keep, covers })),
      ...(successor && successor !== covers ? [{ keep: successor, covers, succeeds: true }] : []),
    ];
  });
}

/** The promises that bind a suite, each once. A deleted test that is back needs no cover. */
export function promisesInForce(
  promises: readonly CoverPromise[],
  exists: (test: TestId) => boolean,
): CoverPromise[] {
  const due = promises.filter(({ covers }) => !exists(covers));
  const successors = groupBy(due, ({ covers, succeeds }) => (succeeds ? covers : undefined));
  const inForce = new Map<string, CoverPromise>();
  const add = ({ keep, covers }: CoverPromise) =>
    inForce.set(`${keep}\0${covers}`, { keep, covers });
  due.filter(({ succeeds }) => !succeeds).forEach(add);
  // The loop also visits what it adds, so a promise follows one merge after another.
  for (const { keep, covers } of inForce.values()) {
    for (const successor of successors.get(keep) ?? []) add({ keep: successor.keep, covers });
  }
  return [...inForce.values()];
}

/** The test that new code puts in this one's place. */
function successorOf({ test, newCode }: Finding): TestId | undefined {
  const name = /^(?:async )?def ([^\s(]+)/m.exec(newCode?.code ?? "")?.[1];
  return name && siblingId(test, name);
}
