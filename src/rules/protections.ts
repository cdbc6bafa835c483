import type { ProjectPath } from "../domain/ids.ts";
import { memoizeWeakly } from "../domain/memo.ts";
import { lineageOf } from "../languages/python/codebase/classes.ts";
import { blockOf, decoratorsOf, docstringOf } from "../languages/python/codebase/definitions.ts";
import { type Binding, type Module, scopeOf } from "../languages/python/codebase/scope.ts";
import { holdsCheck } from "./facts/assertions.ts";
import { probesBoundary } from "./facts/boundaries.ts";
import { commentsAbove, commentsBetween, commentsWithin } from "./facts/comments.ts";
import { marksNamed } from "./facts/marks.ts";
import { isSelfContained } from "./facts/self-contained.ts";
import { skipsConditionally } from "./facts/skips.ts";
import { sourceOf } from "./facts/uses.ts";
import type { PythonTest } from "./suite.ts";

export type Protection = {
  /** Completes "Protected because …". */
  reason: string;
  /** What rules may still do: a merge keeps every row, and a proof shows that nothing is lost. */
  allows: "nothing" | "merge" | "proof";
};

const KEEP_COMMENT =
  /tests-diet: *keep\b|\b(do not|don't|never) (delete|remove) (this test|me)\b|^# *do not (delete|remove)\W*$/im;
const CITES_BUG =
  /(?<!linear.|logistic.|ridge.)regress|root.cause|(\b|_)bug(fix)?(\b|_)|(\b|_)(issue|bug|ticket|gh|pr|bpo|cve)[-_ #:]*\d|\/(issues|pull|browse)\/|show_bug|[ (\w]#\d+\b/i;
const TRACKER_KEY = /\b(?!UTF|SHA|ISO|RFC|PEP|AES|GPT|UCS)[A-Z]{2,}-\d{2,}\b/;

/** The strongest reason not to delete the test. `namedIn` is a file that refers to it. */
export function protectionOf(test: PythonTest, namedIn?: ProjectPath): Protection | undefined {
  const firm = firmReason(test, namedIn);
  if (firm) return { reason: firm, allows: "nothing" };
  if (!holdsCheck(test.definition) && !isSelfContained(test) && !checksThroughItsClass(test)) {
    return { reason: "it is a smoke test, which fails if what it runs raises", allows: "merge" };
  }
  return probesBoundary(test)
    ? { reason: "it tries a boundary value", allows: "proof" }
    : undefined;
}

function firmReason(test: PythonTest, namedIn?: ProjectPath): string | undefined {
  if (overrides(test.definition)) return "it overrides another test, which would run in its place";
  if (test.case.collectedAs) return "other classes or modules inherit or import it";
  if (namedIn) return `${namedIn} refers to it by name`;
  if (citesBug(test)) return "it is a regression test for a bug that it cites";
  if (skipsConditionally(test)) return "it runs only on some machines or with some packages";
  if (marksNamed(test, "xfail").length > 0) return "it tracks a failure that is expected";
  return undefined;
}

export function overrides({ name, scope }: Binding): boolean {
  if ((scope.names.get(name)?.length ?? 0) > 1) return true;
  if (!scope.owner) return false;
  const { classes, outsideBases } = lineageOf(scope.owner);
  return (
    classes.slice(1).some((base) => scopeOf(base).names.has(name)) ||
    // A base from another package may bring tests of its own.
    outsideBases.some((base) => !base.endsWith("TestCase")) ||
    classes.some(
      (each) => each === scope.owner && (each.scope.names.get(each.name)?.length ?? 0) > 1,
    )
  );
}

function checksThroughItsClass({ definition }: PythonTest): boolean {
  const owner = definition.scope.owner;
  const called = [...sourceOf(definition).matchAll(/\bself\.(\w+)\(/g)].map(
    ([, name = ""]) => name,
  );
  const classes = owner ? lineageOf(owner).classes : [];
  return classes.some((each) =>
    called.some((name) => scopeOf(each).names.get(name)?.some(holdsCheck)),
  );
}

export function citesBug({ definition, module }: PythonTest): boolean {
  const decorators = decoratorsOf(definition.node).map((node) =>
    sourceOf({ scope: definition.scope, node }),
  );
  const marks = decorators.filter((text) => !text.includes("parametrize"));
  const words = [module.path, ...marks, ...notesOn(definition)].join("\n");
  return CITES_BUG.test(words) || TRACKER_KEY.test(words);
}

/** By a comment or docstring on the test or its class, or by a comment that heads its file. */
export function isMarkedToKeep({ definition, module }: PythonTest): boolean {
  return [...notesOn(definition), ...fileHeading(module)].some((note) => KEEP_COMMENT.test(note));
}

/** The names, docstrings and comments of a definition and of the classes around it. */
const notesOn = memoizeWeakly((definition: Binding): string[] => {
  const { name, node, kind, scope } = definition;
  const heading = {
    start: node.start,
    end:
      node.start +
      sourceOf(definition)
        .slice(0, blockOf(node).start - node.start)
        .search(/:[^\S\n]*(#.*)?\r?\n/) +
      1,
  };
  const within =
    kind === "class" ? commentsBetween(scope.module, heading) : commentsWithin(definition);
  return [
    name,
    docstringOf(node) ?? "",
    ...[...commentsAbove(definition), ...within].map(({ text }) => text),
    ...(scope.owner ? notesOn(scope.owner) : []),
  ];
});

/** The comments before the first statement, unless they belong to a definition there. */
const fileHeading = memoizeWeakly((module: Module): string[] => {
  const [first] = module.root.children;
  const owner = [...module.scope.names.values()][0]?.find(
    ({ node, kind }) => node === first && kind !== "import" && kind !== "variable",
  );
  const end = (owner && commentsAbove(owner)[0]?.start) ?? first?.start ?? 0;
  return module.comments
    .filter(({ start }) => start < end)
    .map((span) => module.text.slice(span.start, span.end));
});
