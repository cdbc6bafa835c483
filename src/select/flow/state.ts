import { blockOf, parametersOf } from "../../languages/python/codebase/definitions.ts";
import { stringValue } from "../../languages/python/codebase/literals.ts";
import {
  descendants,
  field,
  opensScope,
  type Syntax,
} from "../../languages/python/codebase/syntax.ts";
import { definitionsAround, linesReaching, nameOf, placeOf } from "../compare/statements.ts";
import { because, type Cause, type Flow, keepFirst } from "./flow.ts";
import { markImporters } from "./importers.ts";
import { markModule, markRan, markSite, where } from "./marks.ts";
import { expressionAt, type Mention, mentionsOf } from "./mentions.ts";
import { markName, markUse, usesOfName } from "./names.ts";
import { markPytestName } from "./pytest-names.ts";
import { originOf, type Write } from "./writes.ts";

/** A write that happens at import, or fills a cache, may now leave something else behind. */
export function markState(flow: Flow, write: Write, from: Cause): void {
  const { state } = write;
  const cause = because(from, `${where(write)} changes ${state.name}`);
  const attribute = state.kind === "attribute" ? state.name : onlyAttributeOf(write);
  if (attribute) {
    flow.once(`attribute ${attribute} ${where(write)}`, () => {
      const uses = mentionsOf(flow.world, attribute).filter(({ role }) => role === "attribute");
      for (const use of uses) markReader(flow, write, use, cause);
    });
  } else if (state.kind === "outside" && /^(os\.system$|subprocess\.)/.test(state.name)) {
    // A child process changes nothing in this one. What it prepares is for the module that starts it.
    markImporters(flow, write.module.path, cause);
  } else if (state.kind === "outside") {
    // A new entry in `sys.path` is for the module's own imports, which are checked anyway.
    const isNewEntry =
      /^sys\.path\b/.test(state.name) && write.module.codebase !== flow.world.before;
    if (!isNewEntry) flow.reachAll(because(cause, "that holds for the whole process"));
  } else if (state.kind === "namespace") {
    markImporters(flow, state.path, cause);
  } else if (state.kind === "global") {
    const origin = originOf(write);
    if (origin)
      flow.once(`origin ${state.path} ${state.name}`, () =>
        markState(flow, { ...write, state: origin }, cause),
      );
    if (placeOf(write.node).in !== "function") markName(flow, state.path, state.name, cause);
    else {
      flow.once(`state ${state.path} ${state.name} ${writerOf(write)}`, () => {
        markModule(flow, state.path, cause);
        markPytestName(flow, state.path, state.name, cause);
        for (const use of usesOfName(flow, state.path, state.name, cause))
          markReader(flow, write, use, cause);
      });
    }
  }
}

/** `Field.count += 1` changes that one attribute, as does adding to some module's `__all__`. */
function onlyAttributeOf({ module, node, state }: Write): string | undefined {
  if (/^sys\.modules\[[^\]]+\]\.__all__\b/.test(module.text.slice(node.start, node.end)))
    return "__all__";
  const isStep = node.type === "augmented_assignment" && field(node, "right")?.type === "integer";
  return isStep && state.kind === "global" ? field(node.children[0], "attribute")?.text : undefined;
}

/** Whoever only adds to the same register can clash with an entry, but does not get hold of it. */
function markReader(flow: Flow, write: Write, use: Mention, cause: Cause): void {
  const { world } = flow;
  const place = placeOf(use.node);
  if (
    place.in !== "function" ||
    writerOf(use) !== writerOf(write) ||
    (returnsResult(place.definition) && !entersOrRefuses(use))
  ) {
    markUse(flow, use, write.state.name, cause);
    return;
  }
  if (
    !/\b(raise|warn|assert)\b/.test(
      use.module.text.slice(place.definition.start, place.definition.end),
    )
  )
    return;
  const later = new Set<number>();
  for (const index of world.unitsOn(use.module.path, linesReaching(use.module, place.statement))) {
    const unit = world.map.units[index];
    if (unit?.kind === "statement") keepFirst(flow.loads, unit.name, cause);
    else later.add(index);
  }
  markRan(flow, use, later, because(cause, `${where(use)} may clash with it`));
}

/** `REGISTER[name] = value`, and `if name in REGISTER: raise ...`. */
function entersOrRefuses({ node }: Mention): boolean {
  const { parent } = expressionAt(node);
  if (parent?.type === "subscript")
    return parent.field === "left" && parent.parent?.parent?.type === "expression_statement";
  const isTest = parent?.field === "condition" && parent.tokens[0] === "in";
  return isTest && field(parent.parent, "consequence")?.children.at(-1)?.type === "raise_statement";
}

/** A registering decorator hands back only what it was given. */
function returnsResult(definition: Syntax): boolean {
  const given = new Set(["None", ...parametersOf(definition).map(({ name }) => name)]);
  return descendants(blockOf(definition), (child) => !opensScope(child)).some(
    ({ type, children: [value] }) =>
      type === "yield" || (type === "return_statement" && value && !given.has(value.text)),
  );
}

function writerOf({ module, node }: Write | Mention): string {
  return `${module.path} ${definitionsAround(node).map(nameOf)}`;
}

/**
 * New code that a test runs may leave something behind for a later test. Tests are assumed not to
 * depend on that, so only what is cheap to follow is: readers of the same global, or the same key.
 */
export function markLeftover(flow: Flow, write: Write, from: Cause): void {
  const { state } = write;
  if (state.kind === "global") markState(flow, write, from);
  if (state.kind !== "outside" || !state.name.startsWith("os.environ")) return;
  const key = descendants(write.node)
    .map(stringValue)
    .find((text) => text && /^\w+$/.test(text));
  for (const mention of key ? mentionsOf(flow.world, key) : []) {
    if (mention.role !== "string") continue;
    markSite(
      flow,
      mention,
      because(from, `${where(write)} sets ${key}, which ${where(mention)} names`),
    );
  }
}
