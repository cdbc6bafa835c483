import { memoizeWeakly } from "../../domain/memo.ts";
import { isFixture } from "../../languages/python/codebase/classes.ts";
import { blockOf, doesNothing } from "../../languages/python/codebase/definitions.ts";
import { scalarKey } from "../../languages/python/codebase/literals.ts";
import type { Binding, ImportSource, Module } from "../../languages/python/codebase/scope.ts";
import { ancestors, field, type Syntax } from "../../languages/python/codebase/syntax.ts";
import { contentHash } from "../../system/hash.ts";
import { type Code, isTestCode, type Use, usesOf, withHelpers } from "./uses.ts";

/**
 * The node as text that is equal only for code that does the same, whatever its layout, comments
 * and quoting. `special` may give the text of any node itself; the empty string leaves it out.
 */
export function fingerprint(
  node: Syntax,
  module: Module,
  special: (node: Syntax) => string | undefined,
): string {
  const print = (next: Syntax): string => {
    const known = special(next) ?? scalarKey(next);
    if (known !== undefined) return known;
    // Under this import an annotation is a string, and the code under test may read it.
    if (next.type === "type" && postponesAnnotations(module))
      return `later(${next.children.map(print)})`;
    if (next.imports) {
      return JSON.stringify(next.imports.map((each) => [each, importOrigin(module, each)]));
    }
    if (next.type === "string_start" || next.type === "string_end") {
      return next.text.toLowerCase().replace(/['"]+$/, "");
    }
    if (next.children.length === 0) return JSON.stringify(next.text.replaceAll("\r\n", "\n"));

    const own = hasTextOfItsOwn(next)
      ? JSON.stringify(module.text.slice(next.start, next.end))
      : next.tokens.join();
    return `${next.type}${own}(${next.children.map(print).filter(Boolean).join()})`;
  };
  return print(node);
}

/** No node holds the `>` of `f"{x:>{width}}"`, or the spaces that `f"{x = }"` prints. */
function hasTextOfItsOwn({ type, tokens }: Syntax): boolean {
  return type === "format_specifier" || (type === "interpolation" && tokens.includes("="));
}

const postponesAnnotations = memoizeWeakly(({ root }: Module): boolean =>
  root.children.some(
    ({ type, text }) => type === "future_import_statement" && text.includes("annotations"),
  ),
);

function importOrigin({ codebase, path }: Module, source: ImportSource): string {
  const file = codebase.locate(path, source.module, source.level);
  return `${file ?? `${source.level > 0 ? path : ""}${source.module}`}:${source.member ?? ""}`;
}

/** Where a name comes from. Under one name in two files, different things have different origins. */
function originOf({ node, bindings }: Use, module: Module): string {
  if (bindings.length === 0) {
    if (/^__(file|name|package|spec|doc)__$/.test(node.text)) return `${module.path}:${node.text}`;
    return [
      node.text,
      ...module.scope.starImports.map((star) => importOrigin(module, star)),
    ].join();
  }
  const origins = bindings.map((binding) => {
    if (binding.source) return importOrigin(binding.scope.module, binding.source);
    return isTestCode(binding) ? binding.name : `${binding.scope.module.path}:${binding.name}`;
  });
  return [...new Set(origins)].join();
}

/** Equal for two names only if they stand for the same thing, or for identical test code. */
export function meaningOf(use: Use, module: Module): string {
  const definitions = use.target?.kind === "defined" ? use.target.bindings : [];
  return `<${[originOf(use, module), ...definitions.filter(isTestCode).map(digestOf)].join()}>`;
}

/** Of the code and of all the test code that it needs. */
export const digestOf = memoizeWeakly((code: Code): string =>
  contentHash(withHelpers(code).map(ownDigest).join()),
);

const ownDigest = memoizeWeakly((code: Code): string => {
  const { module } = code.scope;
  const outer = new Map(usesOf(code).flatMap((use) => (use.target ? [[use.node, use]] : [])));
  // Any other function's docstring may be the input of the code under test.
  const docstring = "kind" in code && isFixture(code) ? blockOf(code.node).children[0] : undefined;
  const print = (node: Syntax) =>
    fingerprint(node, module, (next) => {
      if (next === docstring && doesNothing(next)) return "";
      const use = outer.get(next);
      return use && `${next.text}<${originOf(use, module)}>`;
    });
  const guards = "conditional" in code && code.conditional ? guardsOf(code) : [];
  return contentHash([code.node, ...guards].map(print).join());
});

/** The conditions of the `if` statements around a binding. */
function guardsOf({ node }: Binding): Syntax[] {
  return ancestors(node).flatMap((outer) => field(outer, "condition") ?? []);
}
