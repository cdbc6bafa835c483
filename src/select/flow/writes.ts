import type { ProjectPath } from "../../domain/ids.ts";
import { stringValue } from "../../languages/python/codebase/literals.ts";
import { outsideName, resolveName } from "../../languages/python/codebase/names.ts";
import { type Binding, type Scope, writtenBy } from "../../languages/python/codebase/scope.ts";
import {
  calledName,
  descendants,
  dottedName,
  positionalArguments,
  type Syntax,
} from "../../languages/python/codebase/syntax.ts";
import { isFunction, scopeAt } from "../compare/statements.ts";
import type { Site } from "./world.ts";

/** Something that outlasts the code which changes it. */
export type State =
  | { kind: "global"; path: ProjectPath; name: string; binding?: Binding }
  /** Of `self` or `cls`. `replaced` if the attribute is assigned, and not changed in place. */
  | { kind: "attribute"; name: string; parameter: Binding; ofClass: boolean; replaced: boolean }
  /** Whatever the caller passed. */
  | { kind: "argument"; name: string; parameter: Binding }
  /** A variable of an enclosing function. */
  | { kind: "closure"; name: string }
  /** In a library, such as `os.environ`. */
  | { kind: "outside"; name: string }
  /** The module's own namespace, under computed names. */
  | { kind: "namespace"; path: ProjectPath; name: "globals" };

export type Write = Site & { state: State };

const MUTATOR =
  /^(append|appendleft|extend|insert|add|update|pop|popitem|remove|discard|clear|sort|reverse|put|push|store|register|unregister|connect|subscribe|install|seed|configure|use|load_dotenv|basicConfig|filterwarnings|simplefilter|putenv|chdir|set[a-z]*)(_|[A-Z]|$)/;
const MAX_ALIASES = 4;

/** What the code in a node changes as it runs. The bodies of functions in it do not run. */
export function writesIn({ module, node }: Site): Write[] {
  return runningParts(node).flatMap((part) => writesAt({ module, node: part }));
}

/** What this very node changes. */
export function writesAt({ module, node }: Site): Write[] {
  const targets = /^(global|nonlocal)_/.test(node.type) ? [] : writtenBy(node);
  if (targets.length === 0 && node.type !== "call") return [];
  const scope = scopeAt(module, node);
  const states =
    node.type === "call"
      ? [mutatedBy(scope, node)]
      : targets.map((target) => assignedBy(scope, target));
  return states.flatMap((state) => (state ? { module, node, state } : []));
}

/** The nodes that run when this one does, at the latest in a loop or a branch of it. */
export function runningParts(node: Syntax): Syntax[] {
  const isDeferred = ({ type, parent }: Syntax) =>
    type === "lambda" || (type === "block" && parent !== undefined && isFunction(parent));
  return descendants(node, (child) => !isDeferred(child));
}

function assignedBy(scope: Scope, target: Syntax): State | undefined {
  if (target.type !== "identifier") return stateOf(scope, target, target.type === "attribute");
  const declaration = scope.names.get(target.text)?.find(({ kind }) => kind === "global");
  if (!declaration) return undefined;
  const name = target.text;
  return declaration.node.type === "global_statement"
    ? { kind: "global", path: scope.module.path, name }
    : { kind: "closure", name };
}

function mutatedBy(scope: Scope, call: Syntax): State | undefined {
  const [callee] = call.children;
  const [first, second] = positionalArguments(call);
  if (/^(set|del)attr$/.test(callee?.text ?? "") && first) {
    const name = stringValue(second);
    const parts = leadingName(first);
    return parts && stateNamed(scope, name ? [...parts, name] : parts, true);
  }
  if (first && registersSubclass(scope, call)) return stateOf(scope, first, false);
  if (!callee || !MUTATOR.test(calledName(call))) return undefined;
  const state = stateOf(
    scope,
    callee.type === "attribute" ? (callee.children[0] ?? callee) : callee,
    false,
  );
  // `np.append(a, b)` and `load(path)` give a result; only a call made for its effect has one.
  const isForEffect = call.parent?.type === "expression_statement";
  if (state?.kind === "outside")
    return isForEffect && !state.name.startsWith("functools") ? state : undefined;
  return callee.type === "attribute" ? state : undefined;
}

/** `Mapping.register(Row)` changes what `Row` counts as, and nothing for any other class. */
export function registersSubclass(scope: Scope, call: Syntax): boolean {
  return (
    calledName(call) === "register" &&
    /^(collections\.abc|numbers)\.\w+\.register$/.test(outsideName(scope, call))
  );
}

/** The lasting thing that an expression leads into, if there is one. */
export function stateOf(scope: Scope, expression: Syntax, replaced: boolean): State | undefined {
  const parts = leadingName(expression);
  return parts && stateNamed(scope, parts, replaced && dottedName(expression)?.length === 2);
}

function stateNamed(scope: Scope, parts: string[], replaced: boolean, hops = 0): State | undefined {
  const target = resolveName(scope, parts);
  if (target.kind === "external") return { kind: "outside", name: target.name };
  if (target.kind === "missing")
    return { kind: "global", path: target.module.path, name: target.name };
  if (target.kind === "unbound") {
    return /^(globals|vars|locals)\b/.test(target.name) && (!scope.owner || parts[0] === "globals")
      ? { kind: "namespace", path: scope.module.path, name: "globals" }
      : undefined;
  }
  const [binding] = target.kind === "defined" ? target.bindings : [];
  if (!binding || target.kind !== "defined") return undefined;
  const { name, scope: home } = binding;
  if (!home.owner) return { kind: "global", path: home.module.path, name, binding };
  if (home.owner.kind === "class") return undefined;

  const [attribute, next] = target.attributes;
  if (binding.kind === "parameter" && /^(self|m?cls|mcs|klass)$/.test(name) && attribute) {
    const viaClass = attribute === "__class__";
    return {
      kind: "attribute",
      name: (viaClass && next) || attribute,
      parameter: binding,
      ofClass: viaClass || name !== "self",
      replaced,
    };
  }
  if (binding.kind === "parameter") return { kind: "argument", name, parameter: binding };
  if (home !== scope) return { kind: "closure", name };
  const source = hops < MAX_ALIASES ? containerOf(binding) : undefined;
  return source && stateNamed(home, source, false, hops + 1);
}

/** `bucket = TABLE.setdefault(key, [])` leads into TABLE, while `row = make()` leads nowhere. */
function containerOf({ value }: Binding): string[] | undefined {
  const leadsIn =
    value?.type === "subscript" ||
    /^(setdefault|get|getLogger|getcontext)$/.test(calledName(value));
  return leadsIn ? leadingName(value) : undefined;
}

/** What else a write changes, because the global that it changes in place is a part of that. */
export function originOf({ node, state }: Write): State | undefined {
  const binding = state.kind === "global" ? state.binding : undefined;
  const isWrite = node.type !== "call" || MUTATOR.test(calledName(node));
  const container = binding && isWrite ? containerOf(binding) : undefined;
  return binding && container && stateNamed(binding.scope, container, false);
}

/** The `a.b` of `a.b[0].c` and of `a.b().c`. */
function leadingName(node: Syntax | undefined): string[] | undefined {
  if (!node) return undefined;
  if (node.type === "call" && node.children[0]?.text === "type") return ["self", "__class__"];
  const whole = dottedName(node);
  if (whole || !/^(attribute|subscript|call)$/.test(node.type)) return whole;
  const inner = leadingName(node.children[0]);
  return inner?.at(-1) === "__class__" && node.type === "attribute"
    ? [...inner, node.children[1]?.text ?? ""]
    : inner;
}
