import { groupBy } from "../../domain/collections.ts";
import { memoizeWeakly } from "../../domain/memo.ts";
import {
  decoratorsOf,
  parametersOf,
  undecorated,
} from "../../languages/python/codebase/definitions.ts";
import { isImmutableLiteral, stringValue } from "../../languages/python/codebase/literals.ts";
import { unpacked } from "../../languages/python/codebase/scope.ts";
import {
  ancestors,
  descendants,
  expressionOf,
  field,
  opensScope,
  type Syntax,
} from "../../languages/python/codebase/syntax.ts";
import { contentHash } from "../../system/hash.ts";
import type { PythonTest } from "../suite.ts";
import { fingerprint, meaningOf } from "./fingerprint.ts";
import { settingOf } from "./setting.ts";
import { type Use, usesOf } from "./uses.ts";

type Reading = {
  /** Names to read as these expressions. */
  values?: ReadonlyMap<string, Syntax>;
  /** The names in `values`, where they are written outside the test. */
  uses?: readonly Use[];
  /** Gives the text of a node that is not to be read as it stands. */
  special?: (node: Syntax) => string | undefined;
};

/**
 * Fingerprints nodes of one test, so that equal text means equal behaviour across tests: an outer
 * name is what it stands for, and a local one is numbered by its first appearance.
 */
export function createReader(test: PythonTest, reading: Reading = {}): (node: Syntax) => string {
  const uses = new Map<Syntax, Use>();
  for (const use of usesOf(test.definition).concat(reading.uses ?? [])) uses.set(use.node, use);
  const renameable = renameableNames(test);
  const numbers = new Map<string, number>();
  const special = (node: Syntax): string | undefined => {
    const given = reading.special?.(node);
    if (given !== undefined) return given;
    const use = uses.get(node);
    if (!use) return undefined;
    const value = use.target ? undefined : reading.values?.get(node.text);
    if (value) return read(value);
    if (!renameable.has(node.text)) return use.target ? meaningOf(use, test.module) : node.text;
    if (!numbers.has(node.text)) numbers.set(node.text, numbers.size);
    return `$${numbers.get(node.text)}`;
  };
  const read = (node: Syntax) => fingerprint(node, test.module, special);
  return read;
}

/** Plain variables whose names nothing can observe. */
function renameableNames({ definition, scope, module }: PythonTest): Set<string> {
  const nodes = descendants(undecorated(definition.node));
  if (nodes.some(observesNames)) return new Set();
  const variables = [...scope.names].filter(([, all]) =>
    all.every(({ kind }) => kind === "variable"),
  );
  const loopNames = nodes
    .flatMap((node) => (node.type === "for_in_clause" ? unpacked(node.children[0]) : []))
    .map(({ text }) => text)
    .filter((name) => !scope.names.has(name) && !module.scope.names.has(name));
  // A nested function's parameters and a nested class's attributes are part of its interface.
  const nested = nodes
    .slice(1)
    .flatMap((node) =>
      node.type === "class_definition"
        ? node
        : opensScope(node)
          ? (field(node, "parameters") ?? [])
          : [],
    )
    .flatMap((node) => descendants(node).map(({ text }) => text));
  const names = new Set([...variables.map(([name]) => name), ...loopNames]);
  for (const name of nested) names.delete(name);
  return names;
}

function observesNames({ type, text, tokens }: Syntax): boolean {
  if (type === "identifier") return /^(locals|vars|eval|exec)$/.test(text);
  return (
    /^(match|nonlocal)_statement$/.test(type) || (type === "interpolation" && tokens.includes("="))
  );
}

/** All that bears on a test but its body. */
export const frameOf = memoizeWeakly((test: PythonTest) =>
  frameWithout(test, { decorators: [], columns: [] }),
);

/** The frame that a parametrized test would have without its tables. */
export function frameWithout(
  test: PythonTest,
  table: { decorators: Syntax[]; columns: string[] },
): string {
  const read = createReader(test);
  const { node, scope } = test.definition;
  const parameters = parametersOf(node)
    .filter(
      ({ name }, index) =>
        !table.columns.includes(name) && !(scope.owner && index === 0 && name === "self"),
    )
    .map(({ name, node, required }) => (required ? name : read(node)));
  const decorators = decoratorsOf(node).filter((each) => !table.decorators.includes(each));
  const isAsync = undecorated(node).tokens.includes("async");
  return contentHash(JSON.stringify([settingOf(test), isAsync, parameters, decorators.map(read)]));
}

/** Each of the test's statements. The wording of an assert's message makes no difference. */
export function readSteps(
  test: PythonTest,
  steps: readonly Syntax[],
  reading: Reading = {},
): string[] {
  const read = createReader(test, reading);
  return steps.map((step) => {
    const [condition, message] = step.type === "assert_statement" ? step.children : [];
    return condition && (!message || stringValue(message) !== undefined)
      ? `assert ${read(condition)}`
      : read(step);
  });
}

/** Equal for bodies that do the same, even if one of them names a value that the other writes in place. */
export const bodyKey = memoizeWeakly((test: PythonTest) => bodyKeyWith(test, {}));

export function bodyKeyWith(test: PythonTest, reading: Reading): string {
  const { steps, values } = withoutTemporaries(test);
  const all = new Map([...values, ...(reading.values ?? [])]);
  return contentHash(readSteps(test, steps, { ...reading, values: all }).join("\n"));
}

function withoutTemporaries(test: PythonTest) {
  const renameable = renameableNames(test);
  const uses = groupBy(usesOf(test.definition), ({ node }) => node.text);
  const values = new Map<string, Syntax>();
  const steps = test.steps.filter((step, index) => {
    const name = field(expressionOf(step), "left")?.text ?? "";
    const [binding, rebinding] = test.scope.names.get(name) ?? [];
    if (!binding?.value || rebinding || !renameable.has(name)) return true;
    const [, use, secondUse] = uses.get(name) ?? [];
    // A variable that the test never reads may be read from its frame, as by `df.query("@limit")`.
    if (!use) return true;
    const canInline =
      isImmutableLiteral(binding.value) ||
      (!secondUse && isReadFirst(use.node, test.steps[index + 1]));
    if (canInline) values.set(name, binding.value);
    return !canInline;
  });
  return { steps, values };
}

/** Whether the statement reads the name exactly once, before it does anything else. */
function isReadFirst(name: Syntax, statement: Syntax | undefined): boolean {
  if (statement?.type !== "assert_statement" && statement?.type !== "expression_statement")
    return false;
  if (name.start < statement.start || name.end > statement.end) return false;
  const isEager = ({ type }: Syntax) =>
    /^(comparison_operator|not_operator|call|argument_list|keyword_argument|attribute|subscript|assignment)$/.test(
      type,
    );
  const isMessage =
    statement.children.length > 1 && name.start >= (statement.children[1]?.start ?? 0);
  const actsEarlier = descendants(statement).some(
    ({ type, end, field }) =>
      end <= name.start && field !== "function" && /^(call|attribute|subscript|await)$/.test(type),
  );
  return !isMessage && !actsEarlier && ancestors(name, statement).every(isEager);
}
