import { groupBy } from "../../domain/collections.ts";
import type { Replacement } from "../../domain/file-edit.ts";
import type { NewCode } from "../../domain/finding.ts";
import { memoizeWeakly } from "../../domain/memo.ts";
import type { TestCase } from "../../domain/suite.ts";
import { indentOf, lineAround, lineEndAt } from "../../languages/lines.ts";
import type { Parse } from "../../languages/parser.ts";
import { parsePython } from "../../languages/python/codebase/parse.ts";
import {
  type Binding,
  type Module,
  type Scope,
  scopeOf,
} from "../../languages/python/codebase/scope.ts";
import type { Syntax } from "../../languages/python/codebase/syntax.ts";
import { commentsAbove, extentOf } from "../../languages/python/extent.ts";
import { tidy } from "../../languages/tidy.ts";
import type { FileEditor, TestChange } from "../file-editor.ts";
import { addImports, presenceOf } from "./add-imports.ts";
import { removeItems } from "./import-items.ts";
import { addLeftovers } from "./leftovers.ts";
import { mentionsByName } from "./mentions.ts";
import { indentedAs, parses, readSnippet, type Snippet } from "./new-code.ts";
import { whyMisfit, whyNameIsNeeded } from "./obstacles.ts";
import { isRemoved, type Removal } from "./removal.ts";
import { leavesNothingOfUse } from "./spent-file.ts";

type Rewrite = { test: Binding; snippet: Snippet; absorbed: Binding[] };
type Target = Pick<Removal, "module" | "inline" | "pluginUsers">;

export function pythonEditor(parse: Parse, target: Target): FileEditor {
  const { module } = target;
  const functions = new Map(functionsOf(module.scope).map((each) => [each.node.start, each]));
  const bindingOf = (test: TestCase) => functions.get(test.span.start) as Binding;
  const snippetOf = memoizeWeakly((newCode: NewCode) => readSnippet(parse, module, newCode));
  const absorbedBy = ({ absorbs = [] }: TestChange) =>
    absorbs.filter(({ id }) => id.startsWith(`${module.path}::`)).map(bindingOf);

  return {
    obstacle(change) {
      const test = bindingOf(change.test);
      const snippet = change.newCode && snippetOf(change.newCode);
      if (!snippet) return whyNameIsNeeded(test);
      if (typeof snippet === "string") return `has new code that ${snippet}`;
      const misfit = whyMisfit(snippet, test, absorbedBy(change));
      if (misfit) return `has new code that ${misfit}`;
      const keepsName = snippet.tests.some(({ name }) => name === test.name);
      // Renaming a test that a later one hides is how it is brought back.
      return keepsName || change.test.collectedAs?.length === 0 ? undefined : whyNameIsNeeded(test);
    },

    newNames({ newCode }) {
      const snippet = newCode && snippetOf(newCode);
      return typeof snippet === "object" ? snippet.tests.map(({ name }) => name) : [];
    },

    async edit(changes) {
      const rewrites = changes.flatMap((change) => {
        if (!change.newCode) return [];
        const snippet = snippetOf(change.newCode) as Snippet;
        return [{ test: bindingOf(change.test), snippet, absorbed: absorbedBy(change) }];
      });
      const tests = changes.map(({ test }) => bindingOf(test));
      return editModule(target, tests, rewrites);
    },

    isSound: async (text) => parses(parsePython(parse, text)),
  };
}

function functionsOf(scope: Scope): Binding[] {
  return [...scope.names.values()].flat().flatMap((binding) => {
    if (binding.kind === "class") return functionsOf(scopeOf(binding));
    return binding.kind === "function" ? [binding] : [];
  });
}

function editModule(target: Target, tests: readonly Binding[], rewrites: readonly Rewrite[]) {
  const { module } = target;
  const removal: Removal = {
    ...target,
    statements: new Set(tests.map(({ node }) => node)),
    items: new Set(),
    newlyUsed: new Set(
      rewrites.flatMap(({ snippet }) => [...mentionsByName(snippet.module).keys()]),
    ),
    replaced: new Set(rewrites.map(({ test }) => test.node)),
  };
  addLeftovers(removal, tests);
  if (leavesNothingOfUse(removal))
    return { replacements: [{ start: 0, end: module.text.length, text: "" }], removesFile: true };

  const missing = rewrites
    .flatMap(({ snippet }) => snippet.imports)
    .filter((item) => presenceOf(module, item) === "absent");
  const replacements = [
    ...removeStatements(removal),
    ...trimImports(removal),
    ...rewrites.map(replaceTest),
    ...addImports(module, missing, removal.statements),
  ];
  return { replacements, removesFile: false };
}

function removeStatements(removal: Removal): Replacement[] {
  const { module, statements, replaced } = removal;
  const outermost = [...statements].filter(
    (node) => !replaced.has(node) && !isRemoved(removal, node.parent as Syntax),
  );
  const placeholders = new Set(
    [...groupBy(outermost, ({ parent }) => parent)]
      .filter(([block, gone]) => block?.type === "block" && gone.length === block.children.length)
      .map(([block]) => block?.children[0] as Syntax),
  );
  const cuts = outermost
    .filter((node) => !placeholders.has(node))
    .map((node) => ({ ...extentOf(module, node), text: "" }));
  return [
    ...tidy(module.text, cuts).map((cut) => closeUpAfterImports(module, cut)),
    ...[...placeholders].map((node) =>
      replaceStatement(module, node, `${marginOf(module, node)}pass\n`),
    ),
  ];
}

/** isort puts two blank lines after imports only if a definition comes next. */
function closeUpAfterImports(module: Module, cut: Replacement): Replacement {
  const gap = /^(\r?\n)\r?\n(?!@|#|def |class |async |\s|$)/.exec(
    module.text.slice(cut.end, cut.end + 10),
  );
  const followsImports = gap && importEnds(module).has(cut.start);
  return followsImports ? { ...cut, end: cut.end + (gap[1]?.length ?? 0) } : cut;
}

const importEnds = memoizeWeakly(
  (module: Module) =>
    new Set(
      module.root.children.flatMap((node) => (node.imports ? extentOf(module, node).end : [])),
    ),
);

function trimImports({ module, statements, items }: Removal): Replacement[] {
  const trimmed = new Set([...items].map(({ statement }) => statement));
  return [...trimmed]
    .filter((statement) => !statements.has(statement))
    .flatMap((statement) => removeItems(module, statement, items));
}

/** The comments above the old tests stay above the new one, unless its code has taken them in. */
function replaceTest({ test, snippet, absorbed }: Rewrite): Replacement {
  const { module } = test.scope;
  const comments = [test, ...absorbed]
    .flatMap(({ node }) => commentsAbove(module, node))
    .map(({ text }) => text.trim())
    .filter((comment) => !snippet.module.text.includes(comment.replace(/^#\s*/, "")))
    .map((comment) => `${marginOf(module, test.node)}${comment}\n`);
  return replaceStatement(module, test.node, comments.join("") + indentedAs(test, snippet));
}

function replaceStatement(module: Module, statement: Syntax, lines: string): Replacement {
  const span = extentOf(module, statement);
  const text = module.text[span.end - 1] === "\n" ? lines : lines.slice(0, -1);
  return { ...span, text: text.replaceAll("\n", lineEndAt(module.text, span.start)) };
}

function marginOf({ text }: Module, statement: Syntax): string {
  return indentOf(lineAround(text, statement.start).text);
}
