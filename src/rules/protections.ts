import type { ProjectPath } from "../domain/ids.ts";
import { lineageOf } from "../languages/python/codebase/classes.ts";
import { stringValue } from "../languages/python/codebase/literals.ts";
import { hasUnseenNames, visibleBindings } from "../languages/python/codebase/names.ts";
import { type Binding, scopeOf } from "../languages/python/codebase/scope.ts";
import { descendants, expressionOf } from "../languages/python/codebase/syntax.ts";
import { checksThroughHelper, holdsCheck } from "./facts/assertions.ts";
import { probesBoundary } from "./facts/boundaries.ts";
import { decoratorMarks, marksNamed } from "./facts/marks.ts";
import { headingOf, proseOf } from "./facts/prose.ts";
import { isSelfContained } from "./facts/self-contained.ts";
import { permanentSkip, skipsConditionally } from "./facts/skips.ts";
import { sourceOf } from "./facts/uses.ts";
import type { PythonTest } from "./suite.ts";

export type Protection = {
  /** A clause about the test, such as "it is a smoke test". */
  reason: string;
  /** What rules may still do: a merge keeps every row, and a proof shows that nothing is lost. */
  allows: "nothing" | "merge" | "proof";
};

export const REGRESSION = "it is a regression test for a bug that it cites";

const KEEP_COMMENT =
  /tests-diet: *keep\b|\b(do not|don't|never) (delete|remove)( this test| me|[.:;!]| *$)/im;
const BUG_CITATIONS = [
  /(?<!linear.|logistic.|ridge.)regress|root.cause|(\b|_)bug(fix)?(\b|_)/i,
  /(\b|_)(issue|bug|ticket|gh|pr|bpo|cve)[-_ #:]*\d|[ (\w]#\d+\b/i,
  /\/(issues|pull|browse)\/|show_bug/,
  /\b(?!UTF|SHA|ISO|RFC|PEP|AES|GPT|UCS)[A-Z]{2,}-\d{2,}\b/,
];
const BASE_WITHOUT_TESTS =
  /^(unittest|django\.test|rest_framework\.test|tornado\.testing|absl\.testing)\./;

/** The strongest reason not to delete the test. `namedIn` is a file that refers to it. */
export function protectionOf(test: PythonTest, namedIn?: ProjectPath): Protection | undefined {
  const firm = firmReason(test, namedIn);
  if (firm) return { reason: firm, allows: "nothing" };
  if (isSmokeTest(test)) {
    return { reason: "it is a smoke test, which fails if what it runs raises", allows: "merge" };
  }
  return probesBoundary(test)
    ? { reason: "it tries a boundary value", allows: "proof" }
    : undefined;
}

function firmReason(test: PythonTest, namedIn?: ProjectPath): string | undefined {
  if (overrides(test.definition))
    return "it may override another test, which would run in its place";
  if (test.case.collectedAs) return "other classes or modules inherit or import it";
  if (namedIn) return `${namedIn} refers to it by name`;
  if (citesBug(test)) return REGRESSION;
  if (skipsConditionally(test)) return "it runs only on some machines or with some packages";
  if (marksNamed(test, "xfail").length > 0) return "it tracks a failure that is expected";
  return undefined;
}

/** Whether another definition would take this one's place if it went. */
export function overrides({ name, scope }: Binding): boolean {
  const { owner, module } = scope;
  if (scope.names.get(name)?.length !== 1) return true;
  if (!owner) return visibleBindings(scope, name, 0).length > 0 || hasUnseenNames(module);
  const { classes, outsideBases } = lineageOf(owner);
  return (
    classes.slice(1).some((base) => scopeOf(base).names.has(name)) ||
    outsideBases.some((base) => !BASE_WITHOUT_TESTS.test(base)) ||
    owner.scope.names.get(owner.name)?.length !== 1
  );
}

function isSmokeTest(test: PythonTest): boolean {
  return (
    !holdsCheck(test.definition) &&
    !checksThroughHelper(test) &&
    !isSelfContained(test) &&
    !permanentSkip(test)
  );
}

export function citesBug({ definition, module }: PythonTest): boolean {
  // A table's text is data, and a skip's reason says why the test is off.
  const marks = decoratorMarks(definition).filter(
    ({ name }) => name !== "parametrize" && name !== "skip",
  );
  const messages = descendants(definition.node).flatMap(({ type, children }) =>
    type === "assert_statement" ? (stringValue(children[1]) ?? []) : [],
  );
  // Further down, a file's docstring may be about only some of its tests.
  const title = stringValue(expressionOf(module.root.children[0]))?.trim().split("\n")[0];
  const words = [module.path, title, ...marks.map(sourceOf), proseOf(definition), ...messages];
  return tellsOfBug(words.join("\n"));
}

export function tellsOfBug(words: string): boolean {
  return BUG_CITATIONS.some((citation) => citation.test(words));
}

export function saysKeep(words: string): boolean {
  return KEEP_COMMENT.test(words);
}

/** By a comment or docstring on the test or its class, or by a comment that heads its file. */
export function isMarkedToKeep({ definition, module }: PythonTest): boolean {
  return saysKeep(proseOf(definition)) || saysKeep(headingOf(module));
}
