import { memoize, memoizeWeakly } from "../../../domain/memo.ts";
import { type Binding, type ImportSource, liveBindings, type Module, type Scope } from "./scope.ts";
import { dottedName, type Syntax } from "./syntax.ts";

/** What a dotted name stands for, once imports and plain aliases are followed. */
export type Target =
  /** `attributes` is what is left of the name after the part that `bindings` bind. */
  | { kind: "defined"; bindings: Binding[]; attributes: string[] }
  | { kind: "module"; module: Module }
  /** From outside the project, such as `unittest.mock.patch`. */
  | { kind: "external"; name: string }
  /** A builtin, or a name that nothing defines. */
  | { kind: "unbound"; name: string }
  | { kind: "missing"; name: string; module: Module };

/** Ends cycles of imports and aliases. */
const MAX_HOPS = 16;

/** With `at`, the name as it stands at that offset while `scope` is still running. */
export function resolveName(scope: Scope, parts: readonly string[], at?: number, hops = 0): Target {
  const [name = "", ...attributes] = parts;
  const bindings = visibleBindings(scope, name, at);
  if (bindings.length === 0) return { kind: "unbound", name: parts.join(".") };
  return follow(bindings, attributes, hops);
}

/** Undefined unless the expression is a dotted name. */
export function resolveExpression(scope: Scope, node: Syntax | undefined): Target | undefined {
  const parts = dottedName(node);
  return parts && resolveName(scope, parts);
}

/** The full name of a builtin or of something outside the project, or else the empty string. */
export function outsideName(scope: Scope, node: Syntax | undefined): string {
  const target = resolveExpression(scope, node?.type === "call" ? node.children[0] : node);
  return target?.kind === "external" || target?.kind === "unbound" ? target.name : "";
}

/** The bindings that code in `scope` sees under this name, with imports not yet followed. */
export function visibleBindings(scope: Scope, name: string, at?: number): Binding[] {
  const own = liveBindings(scope, name, at);
  const isGlobal = scope.names.get(name)?.some(({ kind }) => kind === "global");
  if (own.length > 0 && !isGlobal) return own;
  if (!scope.owner) return scope.starImports.length > 0 ? starBindings(scope.module)(name) : [];
  let outer = scope.owner.scope;
  while (outer.owner?.kind === "class") outer = outer.owner.scope;
  return visibleBindings(outer, name);
}

const starBindings = memoizeWeakly((module: Module) =>
  memoize((name: string) => starImported(module, name, new Set())),
);

function starImported(module: Module, name: string, seen: Set<Module>): Binding[] {
  seen.add(module);
  for (const { path, text, hasStar } of starTexts(module)) {
    // Most of a large package need not be parsed to know that it lacks the name.
    const source = hasStar || text.includes(name) ? module.codebase.module(path) : undefined;
    if (!source || seen.has(source)) continue;
    const own = liveBindings(source.scope, name);
    const found = own.length > 0 ? own : starImported(source, name, seen);
    if (found.length > 0) return found;
  }
  return [];
}

/** The last star import first, since it wins. */
const starTexts = memoizeWeakly(({ codebase, scope, path: importer }: Module) =>
  scope.starImports.toReversed().flatMap(({ module, level }) => {
    const path = codebase.locate(importer, module, level);
    const text = path === undefined ? "" : (codebase.tree.read(path)?.text ?? "");
    return path === undefined ? [] : { path, text, hasStar: /import[\s\\]*\*/.test(text) };
  }),
);

const starSources = memoizeWeakly((module: Module): Module[] =>
  module.scope.starImports.flatMap((source) => importedModule(module, source) ?? []),
);

/** Every name of a module, those that star imports bring from within the project too. */
export function namespaceOf(module: Module): string[] {
  const modules = new Set([module]);
  for (const next of modules) for (const source of starSources(next)) modules.add(source);
  return [...new Set([...modules].flatMap(({ scope }) => [...scope.names.keys()]))];
}

/** Whether a star import brings names from code that cannot be read. */
export function hasUnseenNames(module: Module): boolean {
  return starSources(module).length < module.scope.starImports.length;
}

export function importedModule(importer: Module, source: ImportSource): Module | undefined {
  const path = importer.codebase.locate(importer.path, source.module, source.level);
  return path === undefined ? undefined : importer.codebase.module(path);
}

function follow(bindings: Binding[], attributes: string[], hops: number): Target {
  // Of `try: import a` and `except ImportError: a = None`, the import says what is meant.
  const binding = bindings.find(({ source }) => source) ?? bindings[0];
  if (binding?.source && hops < MAX_HOPS) {
    return resolveImport(binding.scope.module, binding.source, attributes, hops + 1);
  }
  const alias = bindings.length === 1 && dottedName(binding?.value);
  if (binding && alias && hops < MAX_HOPS) {
    return resolveName(binding.scope, [...alias, ...attributes], binding.node.start, hops + 1);
  }
  return { kind: "defined", bindings, attributes };
}

export function resolveImport(
  importer: Module,
  source: ImportSource,
  attributes: readonly string[] = [],
  hops = 0,
): Target {
  const parts = source.member ? [source.member, ...attributes] : [...attributes];
  let dotted = source.module;
  let module = importedModule(importer, source);
  for (const [index, part] of parts.entries()) {
    dotted = dotted ? `${dotted}.${part}` : part;
    // A module's import from itself, such as a package's `from . import part`, is not its own source.
    const isSource = (binding: Binding) => module !== importer || !binding.source;
    const bindings = module ? visibleBindings(module.scope, part).filter(isSource) : [];
    if (bindings.length > 0) return follow(bindings, parts.slice(index + 1), hops);
    const submodule = importedModule(importer, { module: dotted, level: source.level });
    if (module && !submodule) return { kind: "missing", name: part, module };
    module = submodule;
  }
  return module
    ? { kind: "module", module }
    : { kind: "external", name: `${".".repeat(source.level)}${dotted}` };
}

/** The expression that a variable was given, or else the expression itself. */
export function assignedValue(scope: Scope, node: Syntax): { scope: Scope; node: Syntax } {
  const target = resolveExpression(scope, node);
  const isPlain = target?.kind === "defined" && target.attributes.length === 0;
  const [binding, other] = isPlain ? target.bindings : [];
  return binding?.value && !other ? { scope: binding.scope, node: binding.value } : { scope, node };
}
