import { memoize, memoizeWeakly } from "../../domain/memo.ts";
import { lineageOf } from "../../languages/python/codebase/classes.ts";
import { undecorated } from "../../languages/python/codebase/definitions.ts";
import {
  assignedValue,
  outsideName,
  resolveExpression,
} from "../../languages/python/codebase/names.ts";
import type { Binding, Module, Scope } from "../../languages/python/codebase/scope.ts";
import { field, type Syntax } from "../../languages/python/codebase/syntax.ts";
import {
  bindingOf,
  isClass,
  isDefinition,
  isStatement,
  placeOf,
  scopeAt,
} from "../compare/statements.ts";
import { foreignDecoratorsOf } from "./classes.ts";
import { because, type Cause, type Flow } from "./flow.ts";
import { actingParts, lastingWrites, partsOnLines, withCallees } from "./hidden-writes.ts";
import { markImporters } from "./importers.ts";
import { markSite, unitsOfStatement, where } from "./marks.ts";
import { mentionsOf } from "./mentions.ts";
import { markLeftover, markState } from "./state.ts";
import type { Site, World } from "./world.ts";
import { registersSubclass, stateOf, type Write } from "./writes.ts";

/** Libraries whose decorators and bases are known to keep no register of what they are given. */
const KEEPS_NOTHING =
  /^(\w+$|(abc|ast|argparse|attrs?|click|collections|contextlib|dataclasses|enum|functools|hypothesis|io|json|logging|numba|pydantic|re|threading|typing(_extensions)?|unittest|warnings|django\.(test|utils))\.)/;
/** Decorators that tag a test, and keep nothing of it. */
const TEST_MARK = /^(pytest\.mark\.\w+|hypothesis\.(settings|given|example)|unittest\.skip\w*)$/;
/** Calls made for an effect that can only stop the module from loading, which is checked anyway. */
const HARMLESS_CALL = /^(print|warnings\.warn|pytest\.\w+|sys\.exit|(typing(_extensions)?)\.\w+)$/;

/** What a top-level statement does beyond binding names: it may fill a register or set a switch. */
export function markEffects(flow: Flow, site: Site, cause: Cause): void {
  const { module, node } = site;
  const { parts, writes } = effectsOf(flow.world)(module)(node);
  flow.world.effort.spent += parts.length;
  for (const write of writes) markWrite(flow, site, write, cause);

  for (const { node: part } of parts) {
    if (part.type === "call" || part.type === "decorator")
      markCallEffects(flow, { module, node: part }, cause);
    // A method that a library's decorator registers is still reached through its class.
    if (isDefinition(part) && isStatement(part) && (isClass(part) || placeOf(part).in !== "class"))
      markRegistration(flow, bindingOf(module, part), cause);
  }
}

/** Kept, since each flow that comes to a statement asks again. */
const effectsOf = memoizeWeakly((world: World) =>
  memoize((module: Module) =>
    memoize((node: Syntax) => {
      const parts = actingParts(module, [node]);
      const ran = (unit: number) => partsOnLines(world, world.linesRunAtImport(unit));
      // A method has no unit of its own, only its whole class has.
      const isRecorded = module.codebase === world.before && placeOf(node).in === "module";
      const all = isRecorded
        ? [...parts, ...unitsOfStatement({ world }, { module, node }).flatMap(ran)]
        : withCallees(parts);
      return { parts, writes: lastingWrites(all) };
    }),
  ),
);

/** What an unchanged test file sets for the whole process is a leftover to the other files. */
function markWrite(flow: Flow, { module }: Site, write: Write, cause: Cause): void {
  const { world } = flow;
  const isLeftover =
    write.state.kind === "outside" &&
    world.unitsBy("testsIn", module.path).length > 0 &&
    world.after.module(module.path) === world.before.module(module.path) &&
    world.after.module(write.module.path) === world.before.module(write.module.path);
  if (!isLeftover) {
    markState(flow, write, cause);
    return;
  }
  markImporters(flow, module.path, because(cause, `${where(write)} changes ${write.state.name}`));
  markLeftover(flow, write, cause);
}

/** What new code in a function may change, were it run at import. */
export function markNewWrites(flow: Flow, site: Site, runsAtImport: boolean, cause: Cause): void {
  const parts = actingParts(site.module, [site.node]);
  for (const write of lastingWrites(runsAtImport ? withCallees(parts) : parts)) {
    if (runsAtImport) markState(flow, write, cause);
    else markLeftover(flow, write, cause);
  }
}

/** What only these tests, which are gone, left behind may be missed by a later one. */
export function markLostWrites(flow: Flow, tests: readonly number[], cause: Cause): void {
  if (tests.length === 0) return;
  const parts = partsOnLines(flow.world, flow.world.linesRunOnlyBy(new Set(tests)));
  for (const write of lastingWrites(parts)) markLeftover(flow, write, cause);
}

/** `app.add(x)` and `@app.route` may change `app`; `setup(app)`, made for its effect, may too. */
function markCallEffects(flow: Flow, site: Site, cause: Cause): void {
  const { module, node } = site;
  const scope = scopeAt(module, node);
  const [callee] = node.children;
  if (!callee || (node.type === "decorator" && callee.type === "call")) return;
  const isDecorator = node.type === "decorator" || node.parent?.type === "decorator";
  const isForEffect = node.parent?.type === "expression_statement";
  if ((!isDecorator && !isForEffect) || registersSubclass(scope, node)) return;

  const state = stateOf(scope, callee, false);
  if (state?.kind === "outside") {
    if (isForEffect && !HARMLESS_CALL.test(state.name))
      markWrite(flow, site, { ...site, state }, cause);
    return;
  }
  if (/^(exec|eval)$/.test(callee.text))
    markImporters(flow, module.path, because(cause, `${where(site)} runs a string`));
  const isPlainCall =
    state?.kind === "global" && state.binding?.kind !== "variable" && !leadsPast(scope, callee);
  if (isDecorator && isTestMark(scope, callee)) return;
  if (state && !isPlainCall) markState(flow, { ...site, state }, cause);
  if (HARMLESS_CALL.test(outsideName(scope, callee))) return;
  for (const argument of field(node, "arguments")?.children ?? []) {
    const value = argument.type === "keyword_argument" ? argument.children[1] : argument;
    const passed =
      value && /^(identifier|attribute)$/.test(value.type)
        ? stateOf(scope, value, false)
        : undefined;
    const isChangeable =
      passed?.kind === "global" && (isForEffect || passed.binding?.kind === "variable");
    if (passed && isChangeable) markState(flow, { ...site, state: passed }, cause);
  }
}

/** As in `slow = pytest.mark.slow`, or `QUICK = settings(max_examples=5)`. */
function isTestMark(scope: Scope, decorator: Syntax): boolean {
  const value = assignedValue(scope, decorator);
  return TEST_MARK.test(outsideName(value.scope, value.node));
}

/** Whether a callee is an attribute of a function or class, as in `@convert.register`. */
function leadsPast(scope: Scope, callee: Syntax): boolean {
  const target = resolveExpression(scope, callee);
  return target?.kind !== "defined" || target.attributes.length > 0;
}

/** A library's decorator or base class may enter the definition in a register of its own. */
function markRegistration(flow: Flow, definition: Binding, cause: Cause): void {
  const { module } = definition.scope;
  const decorator = foreignDecoratorsOf(definition).find((name) => !KEEPS_NOTHING.test(name));
  if (decorator)
    markImporters(
      flow,
      module.path,
      because(cause, `@${decorator} may register ${definition.name}`),
    );
  if (definition.kind !== "class") return;

  const { classes, outsideBases } = lineageOf(definition);
  const root = classes.at(-1) ?? definition;
  const bases = field(undecorated(root.node), "superclasses");
  for (const base of bases?.children ?? []) {
    // As with `Base = declarative_base()`.
    const state = stateOf(root.scope, base, false);
    if (state?.kind === "global" && state.binding?.kind === "variable")
      markState(flow, { module: root.scope.module, node: base, state }, cause);
  }
  if (root !== definition && outsideBases.some((name) => !KEEPS_NOTHING.test(name))) {
    const state = { kind: "global", path: root.scope.module.path, name: root.name } as const;
    markState(flow, { module, node: definition.node, state }, cause);
  }
  if (classes.length === 1 && outsideBases.length === 0) return;
  flow.once("subclasses", () => {
    for (const mention of mentionsOf(flow.world, "__subclasses__")) {
      if (mention.role === "attribute")
        markSite(flow, mention, because(cause, `${where(mention)} lists subclasses`));
    }
  });
}
