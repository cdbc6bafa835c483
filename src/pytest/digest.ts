import { groupBy } from "../domain/collections.ts";
import { type NodeId, pathOf, testOf } from "../domain/ids.ts";
import type { Cause, Failure, PytestRun } from "../domain/test-run.ts";

type Failed = { id: NodeId; failure: Failure };

const LONGEST_ID = 200;
const PLAIN_WORD = /^[\w@+=:,./-]+$/;
const ASSERTION = /^(assert\b|AssertionError|Failed: DID NOT RAISE)/;

/** Groups a run's failures by cause, the commonest first. `pytest` and `options` repeat the run. */
export function digestOf(
  run: PytestRun,
  pytest: readonly string[],
  options: readonly string[] = [],
): Cause[] {
  const failed = [
    ...run.collectionErrors.map(({ path, failure }) => ({ id: path, failure })),
    ...run.results.flatMap(({ id, failure }) => (failure ? { id, failure } : [])),
  ];
  // One line that fails in one way is one cause, whatever the values were. So is one error that
  // many lines meet, but not one wording of an assertion.
  const byPlace = groupBy(failed, placeOf);
  const byError = groupBy(byPlace, ([place, [{ failure }]]) =>
    ASSERTION.test(failure.message) ? place : headlineOf(failure),
  );
  return [...byError.values()]
    .map((places) => {
      const [, [{ id, failure }]] = places[0];
      const ids = places.flatMap(([, members]) => members.map((member) => member.id));
      // The target goes first, so that no option can take it for its value.
      const command = [...pytest, ...targetOf(id), ...options];
      return { failure, ids, reproduce: command.map(quoted).join(" ") };
    })
    .sort((a, b) => b.ids.length - a.ids.length);
}

function placeOf({ id, failure }: Failed): string {
  const kind = ASSERTION.test(failure.message) ? "assert" : failure.message.split(/[:\n]/)[0];
  return `${failure.location?.path ?? id}:${failure.location?.line}:${kind}`;
}

function headlineOf({ message }: Failure): string {
  return message.replace(/0x[0-9a-f]+/gi, "0x");
}

function targetOf(id: NodeId): string[] {
  // A broken conftest stops any run of its folder, but is no test file itself.
  if (/(^|\/)conftest\.py$/.test(id)) return id.includes("/") ? [id.replace(/\/[^/]*$/, "")] : [];
  const target = [id, testOf(id)].find((name) => name.length <= LONGEST_ID) ?? pathOf(id);
  return [target.startsWith("-") ? `./${target}` : target];
}

function quoted(word: string): string {
  if (PLAIN_WORD.test(word)) return word;
  // Double quotes also work in Windows shells, where nothing inside needs more.
  return /["$`\\!%]/.test(word) ? `'${word.replaceAll("'", String.raw`'\''`)}'` : `"${word}"`;
}
