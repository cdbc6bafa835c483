import { append } from "../../../domain/collections.ts";
import type { ProjectPath } from "../../../domain/ids.ts";
import { memoizeWeakly } from "../../../domain/memo.ts";
import type { Codebase } from "./codebase.ts";
import { blockOf, parametersOf, undecorated } from "./definitions.ts";
import { field, type ParsedSource, type Syntax } from "./syntax.ts";

export type Module = ParsedSource & {
  codebase: Codebase;
  path: ProjectPath;
  text: string;
  scope: Scope;
};

/** The names that a module, a class or a function binds, each with its bindings in source order. */
export type Scope = {
  module: Module;
  /** The class or function; undefined at module level. */
  owner?: Binding;
  names: Map<string, Binding[]>;
  starImports: ImportSource[];
};

/** `member` is the `c` of `from a.b import c`. */
export type ImportSource = { module: string; level: number; member?: string };

export type Binding = {
  name: string;
  kind: "function" | "class" | "variable" | "parameter" | "import" | "deletion" | "global";
  scope: Scope;
  /** The scope's statement that holds it; a definition's includes its decorators. */
  node: Syntax;
  /** Inside an `if`, a `try`, a loop or a `with`. */
  conditional: boolean;
  /** What a plain `name = value` assigns. */
  value?: Syntax;
  source?: ImportSource;
};

export function createModule(
  codebase: Codebase,
  path: ProjectPath,
  text: string,
  parsed: ParsedSource,
): Module {
  // The same object, since a lazy parse may yet find a problem.
  const module = Object.assign(parsed, { codebase, path, text }) as Module;
  module.scope = readScope({ module, names: new Map(), starImports: [] }, parsed.root);
  return module;
}

/** The scope inside a class or a function. */
export const scopeOf = memoizeWeakly((owner: Binding): Scope => {
  const scope: Scope = { module: owner.scope.module, owner, names: new Map(), starImports: [] };
  for (const { name, node } of parametersOf(owner.node)) {
    bind({ name, kind: "parameter", scope, node, conditional: false });
  }
  return readScope(scope, blockOf(owner.node));
});

/** The bindings that may hold at an offset, or at the end: those from the last certain one on. */
export function liveBindings(scope: Scope, name: string, at = Number.POSITIVE_INFINITY): Binding[] {
  const all = scope.names.get(name)?.filter(({ node }) => node.start < at) ?? [];
  const lastCertain = all.findLastIndex(({ conditional }) => !conditional);
  return all.slice(Math.max(lastCertain, 0)).filter(({ kind }) => kind !== "deletion");
}

function bind({ name, kind, scope, node, conditional, value, source }: Binding): void {
  // An object that was built by spreading takes three times the memory.
  append(scope.names, name, { name, kind, scope, node, conditional, value, source });
}

function readScope(scope: Scope, block: Syntax): Scope {
  const visit = (node: Syntax, statement: Syntax): void => {
    const conditional = statement.parent !== block || /^(for|while)_/.test(statement.type);
    const place = { scope, node: statement, conditional };
    if (node.type.endsWith("_definition")) {
      const bare = undecorated(node);
      const kind = bare.type === "class_definition" ? "class" : "function";
      bind({ ...place, kind, name: field(bare, "name")?.text ?? "" });
    } else if (node.imports) {
      readImports(node, place);
    } else if (node.type !== "lambda") {
      for (const target of targetsOf(node)) {
        const isWhole = target.parent === node && node.type === "assignment";
        const value = isWhole ? field(node, "right") : undefined;
        bind({ ...place, kind: KINDS[node.type] ?? "variable", name: target.text, value });
      }
      for (const child of node.children) visit(child, node.type === "block" ? child : statement);
    }
  };
  for (const statement of block.children) visit(statement, statement);
  return scope;
}

const KINDS: Record<string, Binding["kind"]> = {
  delete_statement: "deletion",
  global_statement: "global",
  nonlocal_statement: "global",
};

function readImports(node: Syntax, place: Pick<Binding, "scope" | "node" | "conditional">): void {
  for (const { module, level, names, alias } of node.imports ?? []) {
    if (node.type === "import_statement") {
      // `import a.b` binds `a`, while `import a.b as c` binds `a.b`.
      const top = module.split(".")[0] ?? module;
      const source = { module: alias ? module : top, level };
      bind({ ...place, kind: "import", name: alias ?? top, source });
    }
    for (const { name, alias } of names) {
      const source = { module, level, member: name };
      if (name === "*") place.scope.starImports.push({ module, level });
      else bind({ ...place, kind: "import", name: alias ?? name, source });
    }
  }
}

/** The identifiers that this very node binds or unbinds. */
function targetsOf(node: Syntax): Syntax[] {
  return writtenBy(node).filter(({ type }) => type === "identifier");
}

/** The names, attributes and items that this very node assigns or deletes. */
export function writtenBy(node: Syntax): Syntax[] {
  switch (node.type) {
    case "assignment":
      return field(node, "right") ? unpacked(node.children[0]) : [];
    case "augmented_assignment":
    case "for_statement":
    case "named_expression":
      return unpacked(node.children[0]);
    case "as_pattern_target":
    case "delete_statement":
    case "global_statement":
    case "nonlocal_statement":
      return node.children.flatMap(unpacked);
    default:
      return [];
  }
}

export function unpacked(target: Syntax | undefined): Syntax[] {
  if (!target) return [];
  const isSingle = ["identifier", "attribute", "subscript"].includes(target.type);
  return isSingle ? [target] : target.children.flatMap(unpacked);
}
