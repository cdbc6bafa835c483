import { memoizeWeakly } from "../../domain/memo.ts";
import { membersOf } from "../../languages/python/codebase/classes.ts";
import type { Binding } from "../../languages/python/codebase/scope.ts";
import { descendants } from "../../languages/python/codebase/syntax.ts";
import { type Code, dependenciesOf, isTestCode, usesOf, withHelpers } from "./uses.ts";

/** How many calls deep to follow the code under test. */
const DEPTH = 2;

/**
 * The definitions that test code names, the methods that it calls on them, and what those use. Far
 * enough to see the state that a test is about, but not the plumbing that every test runs through.
 */
export function projectCodeNear(codes: readonly Code[]): Binding[] {
  const testCode = codes.flatMap(withHelpers);
  const attributes = ["__init__", "__new__", ...testCode.flatMap(attributesIn)];
  const named = testCode
    .flatMap(dependenciesOf)
    .filter((each) => each.kind === "class" || !isTestCode(each));
  const methods = named.flatMap((each) =>
    each.kind === "class" ? membersNamed(each, attributes) : [],
  );
  const reached = new Set([...named, ...methods]);
  for (let depth = 0; depth < DEPTH; depth++) {
    for (const next of [...reached].flatMap(usedBy)) reached.add(next);
  }
  return [...reached];
}

const attributesIn = memoizeWeakly(({ node }: Code): string[] => [
  ...new Set(descendants(node).flatMap(({ field, text }) => (field === "attribute" ? text : []))),
]);

function membersNamed(owner: Binding, names: readonly string[]): Binding[] {
  return names.flatMap((name) => membersOf(owner).get(name) ?? []);
}

/** A function's variables wherever they are, and the functions and methods of its own module and class. */
const usedBy = memoizeWeakly((user: Binding): Binding[] => {
  // A `finally` puts back what the function changed.
  if (
    user.kind !== "function" ||
    descendants(user.node).some(({ type }) => type === "finally_clause")
  )
    return [];
  const { owner, module } = user.scope;
  const ofSelf = usesOf(user).flatMap(({ parts: [name, member] }) =>
    member && /^(self|cls)$/.test(name ?? "") ? member : [],
  );
  return [
    ...dependenciesOf(user).filter(
      ({ kind, scope }) => kind === "variable" || scope.module === module,
    ),
    ...(owner?.kind === "class" ? membersNamed(owner, ofSelf) : []),
  ];
});
