import { matchesName } from "../../config/pytest-config.ts";
import { siblingId } from "../../domain/ids.ts";
import { membersOf } from "../../languages/python/codebase/classes.ts";
import { visibleBindings } from "../../languages/python/codebase/names.ts";
import { calledName } from "../../languages/python/codebase/syntax.ts";
import { bodyNodes, checksOf } from "../facts/assertions.ts";
import { calleeOf } from "../facts/callees.ts";
import { wordsOf } from "../facts/subjects.ts";
import { isTestCode } from "../facts/uses.ts";
import type { PythonTest } from "../suite.ts";
import type { Members } from "./table.ts";

const FILLER =
  /^(with|without|for|when|on|in|of|to|from|and|or|a|an|the|is|if|not|no|as|by|at|has|does|should|returns?)$/;
/** These say how a test ends, and not what it is about. */
const OUTCOME =
  /^(raises?|rejects?|rejected|accepts?|accepted|fails?|errors?|value|default|invalid|valid|true|false|none)$/;

/** The words that all of the tests' names have, less the prefix that makes them tests. */
export function sharedWords(tests: readonly PythonTest[]): string[] {
  const names = tests.map(({ definition }) => definition.name.split("_").slice(1));
  const shared = names[0]?.filter((word) => names.every((name) => name.includes(word))) ?? [];
  return shared.slice(0, shared.findLastIndex((word) => !FILLER.test(word)) + 1);
}

/** A name from the words that the members share, and from what they call. `taken` is updated. */
export function nameMergedTest(members: Members, taken: Set<string>): string | undefined {
  const [first] = members;
  const { name: firstName, scope } = first.definition;
  const shared = sharedWords(members);
  const raises = checksOf(first).some((check) => calledName(check) === "raises");
  const outcome = shared.length === 0 && raises ? ["raises"] : shared;
  const stems = [
    ...(shared.some((word) => !FILLER.test(word) && !OUTCOME.test(word)) ? [shared] : []),
    [...subjectOf(first), ...outcome],
  ];
  const candidates = stems.map((stem) => [firstName.split("_")[0], ...new Set(stem)].join("_"));

  const isFree = (name: string) =>
    !taken.has(siblingId(first.id, name)) &&
    !(scope.owner ? membersOf(scope.owner).has(name) : visibleBindings(scope, name).length > 0) &&
    matchesName(scope.module.codebase.config.pythonFunctions, name);
  const name = [...candidates, `${candidates[0]}_cases`, `${firstName}_cases`].find(isFree);
  if (name) taken.add(siblingId(first.id, name));
  return name;
}

/** The last of the project's functions that the test calls; else its class or file says what it is about. */
function subjectOf(test: PythonTest): string[] {
  const callees = bodyNodes(test)
    .filter(({ type }) => type === "call")
    .sort((a, b) => a.end - b.end)
    .flatMap((call) => calleeOf(call, test) ?? [])
    .filter((callee) => !isTestCode(callee));
  const subject =
    callees.findLast(({ kind }) => kind === "function") ??
    callees.at(-1) ??
    test.definition.scope.owner;
  const name = subject?.name ?? test.module.path.replace(/^.*\/|\.py$/g, "");
  return wordsOf(name).filter((word) => !/^tests?$/.test(word));
}
