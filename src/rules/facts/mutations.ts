import { memoizeWeakly } from "../../domain/memo.ts";
import { type Module, writtenBy } from "../../languages/python/codebase/scope.ts";
import {
  ancestors,
  calledName,
  descendants,
  opensScope,
  positionalArguments,
  rootName,
  type Syntax,
} from "../../languages/python/codebase/syntax.ts";
import { type Code, type Use, usesOf } from "./uses.ts";

const MUTATOR =
  /^(append(left)?|extend|insert|add|update|setdefault|pop(item|left)?|remove|discard|clear|sort|reverse|put|chdir|putenv|seed|reload)$/;
/** The standard library's functions that change a setting of the whole process. */
const PROCESS_SETTER =
  /^((sys|locale|decimal|socket|gc|threading|resource)\.(set|getcontext|disable|enable)|os\.(umask|unsetenv)|time\.tzset|logging\.(basicConfig|disable)|signal\.signal)/;
/** Calls whose results tests only read. */
const MAKES_CONSTANT =
  /^(\w*Path|resolve|absolute|joinpath|with_\w+|dirname|abspath|realpath|join|format|dedent|[lr]?strip|split(lines)?|encode|decode|read_text|read_bytes|compile|frozenset|tuple|range|str|bytes|int|float|bool|len|sorted|object|Decimal|Fraction|UUID|date|time|datetime|timedelta|timezone|which|getenv|get|param|skipif|parametrize|importorskip|CliRunner|getLogger|TypeVar|namedtuple)$/;
const CONTAINER = /^(list|set|dictionary)$/;

/** Whether a value is data to be read, as opposed to an object or an empty container to be used up or filled. */
export function isConstant(value: Syntax): boolean {
  if (isEmptyContainer(value) || value.type === "generator_expression") return false;
  const makesConstant = (node: Syntax) => MAKES_CONSTANT.test(calledName(node));
  return (
    makesConstant(value) ||
    descendants(value, (child) => !makesConstant(child)).every(({ type }) => type !== "call")
  );
}

export function isEmptyContainer(value: Syntax | undefined): boolean {
  return CONTAINER.test(value?.type ?? "") && value?.children.length === 0;
}

/** The names whose objects the module's code changes. For the code under test, only after import. */
export const changedNames = memoizeWeakly((module: Module): Set<string> => {
  const isTest = module.codebase.isTestCode(module.path);
  const changed = descendants(module.root).flatMap((node) => {
    const names = isTest ? [...changedBy(node), ...handedOver(node, module)] : changedBy(node);
    return isTest || (names.length > 0 && ancestors(node).some(opensScope)) ? names : [];
  });
  return new Set(changed.map(({ text }) => text));
});

/** The names through which this very node changes an object, or that it declares global. */
function changedBy(node: Syntax): Syntax[] {
  if (node.type === "global_statement") return [...node.children];
  const written = writtenBy(node).filter(({ type }) => type !== "identifier");
  const [callee] = node.children;
  if (callee?.type === "attribute" && MUTATOR.test(calledName(node))) written.push(callee);
  if (calledName(node) === "next") written.push(...positionalArguments(node));
  return written.flatMap((target) => rootName(target) ?? []);
}

/** The module's containers that go into a call whose result is dropped, so likely to be changed. */
function handedOver(node: Syntax, module: Module): Syntax[] {
  if (node.type !== "call" || node.parent?.type !== "expression_statement") return [];
  return positionalArguments(node).filter(({ text }) =>
    module.scope.names.get(text)?.some(({ value }) => CONTAINER.test(value?.type ?? "")),
  );
}

/** Whether the code changes something that it did not make, such as `os.environ` or a global. */
export const writesOutside = memoizeWeakly((code: Code): boolean => {
  // `shop.add(1, 2)` calls a module's function, and adds nothing to the module.
  const outer = usesOf(code).filter(
    ({ bindings, target }) =>
      target &&
      bindings.length > 0 &&
      !(target.kind === "defined" && target.bindings[0]?.kind === "function"),
  );
  const names = new Set(outer.map(({ node }) => node));
  return (
    usesOf(code).some(setsLastingState) ||
    descendants(code.node).some(
      (node) => node.type === "global_statement" || changedBy(node).some((name) => names.has(name)),
    )
  );
});

/** As in `locale.setlocale(...)`, or in `get_settings().debug = True`. */
function setsLastingState({ node, target }: Use): boolean {
  if (!target || target.kind === "unbound") return false;
  if (target.kind === "external" && PROCESS_SETTER.test(target.name)) return true;
  return ancestors(node).some(
    ({ field, parent, start, children: [object] }) =>
      field === "left" &&
      start === node.start &&
      object?.type === "call" &&
      /assignment$/.test(parent?.type ?? ""),
  );
}
