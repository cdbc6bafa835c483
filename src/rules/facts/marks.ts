import { memoizeWeakly } from "../../domain/memo.ts";
import { lineageOf } from "../../languages/python/codebase/classes.ts";
import type { Holder } from "../../languages/python/codebase/collection.ts";
import { decoratorsOf } from "../../languages/python/codebase/definitions.ts";
import { assignedValue, outsideName } from "../../languages/python/codebase/names.ts";
import { type Binding, type Scope, scopeOf } from "../../languages/python/codebase/scope.ts";
import type { Syntax } from "../../languages/python/codebase/syntax.ts";
import type { PythonTest } from "../suite.ts";

/** A pytest mark or its unittest counterpart. Any other decorator has no `name`. */
export type Mark = { name?: string; node: Syntax; scope: Scope };

const UNITTEST_MARKS: Record<string, string> = {
  "unittest.skip": "skip",
  "unittest.skipIf": "skipif",
  "unittest.skipUnless": "skipif",
  "unittest.expectedFailure": "xfail",
};

export const decoratorMarks = memoizeWeakly((definition: Binding): Mark[] =>
  decoratorsOf(definition.node).flatMap((node) => marksIn(definition.scope, node)),
);

function marksIn(written: Scope, expression: Syntax): Mark[] {
  const { scope, node } = assignedValue(written, expression);
  if (node.type === "list" || node.type === "tuple") {
    return node.children.map((item) => assignedValue(scope, item)).map(markOf);
  }
  return [markOf({ scope, node })];
}

function markOf({ scope, node }: { scope: Scope; node: Syntax }): Mark {
  const name = outsideName(scope, node);
  return { name: /^pytest\.mark\.(\w+)/.exec(name)?.[1] ?? UNITTEST_MARKS[name], node, scope };
}

/** The marks that a class or module gives to all of its tests. */
export const inheritedMarks = memoizeWeakly(({ module, classes }: Holder): Mark[] => {
  const lineage = classes.flatMap((owner) => lineageOf(owner).classes);
  const assigned = [module.scope, ...lineage.map(scopeOf)].flatMap((scope) =>
    (scope.names.get("pytestmark") ?? []).flatMap(({ value, conditional }) =>
      (value ? marksIn(scope, value) : []).map((mark) =>
        conditional && mark.name === "skip" ? { ...mark, name: "skipif" } : mark,
      ),
    ),
  );
  return [...assigned, ...lineage.flatMap(decoratorMarks)];
});

/** The test's own marks, and those of its classes and module. */
const marksOf = memoizeWeakly((test: PythonTest): Mark[] => [
  ...decoratorMarks(test.definition),
  ...test.sites.flatMap(({ holder }) => inheritedMarks(holder)),
]);

export function marksNamed(test: PythonTest, name: string): Mark[] {
  return marksOf(test).filter((mark) => mark.name === name);
}
