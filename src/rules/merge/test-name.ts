import { matchesName } from "../../config/pytest-config.ts";
import { membersOf } from "../../languages/python/codebase/classes.ts";
import { visibleBindings } from "../../languages/python/codebase/names.ts";
import { calledName, dottedName, type Syntax } from "../../languages/python/codebase/syntax.ts";
import { bodyNodes, checksOf } from "../facts/assertions.ts";
import { isTestCode, usesOf } from "../facts/uses.ts";
import type { PythonTest } from "../suite.ts";
import type { Column, Members } from "./table.ts";

const FILLER =
  /^(with|without|for|when|on|in|of|to|from|and|or|a|an|the|is|if|not|no|as|by|at|has|does|should|returns?)$/;

/** A name from the words that the members share, else from what they call. `taken` is updated. */
export function nameMergedTest(
  members: Members,
  columns: readonly Column[],
  taken: Set<string>,
): string | undefined {
  const [first] = members;
  const names = members.map(({ definition }) => definition.name.split("_"));
  const [lead = "", ...words] = names[0] ?? [];
  const shared = words.filter((word) => names.every((name) => name.includes(word)));
  while (FILLER.test(shared.at(-1) ?? "")) shared.pop();

  const subject = subjectOf(first, columns);
  const outcome = checksOf(first).some((check) => calledName(check) === "raises") ? ["raises"] : [];
  const stems = shared.length > 0 ? [shared, [...subject, ...shared]] : [[...subject, ...outcome]];
  const candidates = stems
    .map((stem) => [lead, ...new Set(stem)].join("_"))
    .filter((name) => name !== lead);
  const [best = lead] = candidates;

  const { scope } = first.definition;
  const holder = first.id.slice(0, first.id.lastIndexOf("::"));
  const isFree = (name: string) =>
    !taken.has(`${holder}::${name}`) &&
    !(scope.owner ? membersOf(scope.owner).has(name) : visibleBindings(scope, name).length > 0);
  let name = [...candidates, `${best}_cases`].find(isFree);
  // The first member's name is unique, so this ends at once even among thousands of like tables.
  for (let longer = `${first.definition.name}_cases`; name === undefined; longer += "_")
    name = [longer].find(isFree);
  taken.add(`${holder}::${name}`);
  return matchesName(scope.module.codebase.config.pythonFunctions, name) ? name : undefined;
}

/** The words of the project's function that takes a column, or else of the last one that the test calls. */
function subjectOf(test: PythonTest, columns: readonly Column[]): string[] {
  const ownCode = new Set(
    usesOf(test.definition).flatMap(({ node, target }) =>
      !target || (target.kind === "defined" && !target.bindings.some(isTestCode)) ? node.text : [],
    ),
  );
  const calls = bodyNodes(test).filter(
    (node) => node.type === "call" && ownCode.has(dottedName(node.children[0])?.[0] ?? ""),
  );
  const isDirect = (call: Syntax) => call.children[0]?.type === "identifier";
  const takesColumn = (call: Syntax) =>
    columns.some(({ places }) =>
      places.some(({ start }) => call.start <= start && start < call.end),
    );
  const call =
    calls.find((each) => isDirect(each) && takesColumn(each)) ??
    calls.findLast(isDirect) ??
    calls.find(takesColumn) ??
    calls.at(-1);
  return calledName(call)
    .replace(/(?<=[a-z\d])(?=[A-Z])/g, "_")
    .toLowerCase()
    .split("_")
    .filter(Boolean);
}
