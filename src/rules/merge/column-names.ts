import { decoratorNames, membersOf } from "../../languages/python/codebase/classes.ts";
import { parametersOf } from "../../languages/python/codebase/definitions.ts";
import { stringValue } from "../../languages/python/codebase/literals.ts";
import { resolveExpression } from "../../languages/python/codebase/names.ts";
import type { Binding } from "../../languages/python/codebase/scope.ts";
import {
  calledName,
  descendants,
  dottedName,
  field,
  positionalArguments,
  type Syntax,
} from "../../languages/python/codebase/syntax.ts";
import { commentsBetween } from "../facts/comments.ts";
import { columnsOf, fixturesOf, isFixtureName } from "../facts/fixtures.ts";
import { marksNamed } from "../facts/marks.ts";
import type { PythonTest } from "../suite.ts";
import type { Column } from "./table.ts";

/** `replaces` is the statement `name = literal` that the parameter makes needless. */
export type NamedColumn = Column & { name: string; replaces?: Syntax };

const RESERVED = new Set(
  `and as assert async await break class continue def del elif else except finally for from global
  if import in is lambda nonlocal not or pass raise return try while with yield id input type list
  dict set str int float bool bytes object format filter map min max sum len range all any hash dir
  open next iter vars self cls request pytest cache capsys capfd caplog monkeypatch recwarn tmp_path
  tmpdir pytestconfig`.split(/\s+/),
);
const MAX_NAME_LENGTH = 24;

/** Names each column after its use, avoiding every name that the test or its fixtures use. */
export function nameColumns(test: PythonTest, columns: readonly Column[]): NamedColumn[] {
  const inUse = new Set(
    descendants(test.definition.node).flatMap(({ type, text, field, parent }) =>
      type === "identifier" &&
      field !== "attribute" &&
      !(field === "name" && parent?.type === "keyword_argument")
        ? text
        : [],
    ),
  );
  const ofPytest = new Set([
    ...fixturesOf(test).names,
    ...marksNamed(test, "parametrize").flatMap(columnsOf),
  ]);
  const isFree = (name: string) =>
    !RESERVED.has(name) &&
    !ofPytest.has(name) &&
    !test.sites.some(({ holder }) => isFixtureName(holder, name));

  return columns.map((column) => {
    const replaced = column.places
      .map((place) => soleAssignment(place, test))
      .find((each) => each && isFree(each.name));
    if (replaced) return { ...column, name: replaced.name, replaces: replaced.node };
    const ideas = [...column.places.flatMap((place) => ideasFor(place, test)), "value"]
      .map((idea) =>
        idea
          .toLowerCase()
          .replace(/^[-_]+|_+$/g, "")
          .replace(/[- ]/g, "_"),
      )
      .filter((idea) => /^[a-z]\w*$/.test(idea) && idea.length <= MAX_NAME_LENGTH);
    const [best] = ideas;
    const spare = [`${best}_value`.replace("value_value", "given"), `other_${best}`];
    const isAvailable = (name: string) => isFree(name) && !inUse.has(name);
    let name = [...ideas.slice(0, -1), ...(ideas.length === 1 ? ideas : []), ...spare].find(
      isAvailable,
    );
    for (let number = 2; name === undefined; number++)
      name = [`${best}_${number}`].find(isAvailable);
    inUse.add(name);
    return { ...column, name };
  });
}

/** The binding of `name = literal`, if that is a statement of the body, alone on its line. */
function soleAssignment(literal: Syntax, test: PythonTest): Binding | undefined {
  const [binding, other] = test.scope.names.get(field(literal.parent, "left")?.text ?? "") ?? [];
  if (
    binding?.value !== literal ||
    other ||
    binding.conditional ||
    binding.node.children[0] !== literal.parent
  )
    return undefined;
  const { text } = test.module;
  const line = text.slice(
    text.lastIndexOf("\n", binding.node.start) + 1,
    text.indexOf("\n", binding.node.end),
  );
  const isAlone = line.trim() === text.slice(binding.node.start, binding.node.end);
  return isAlone && commentsBetween(test.module, binding.node).length === 0 ? binding : undefined;
}

function ideasFor(place: Syntax, test: PythonTest): string[] {
  const { parent } = place;
  const [first, second] = parent?.children ?? [];
  switch (parent?.type) {
    case "keyword_argument":
      return first?.text === "match" ? ["message", "pattern"] : [first?.text ?? ""];
    case "assignment":
      return dottedName(first)?.slice(-1) ?? ideasFromKey(first?.children[1]);
    case "pair":
      return place === first ? ["key"] : ideasFromKey(first);
    case "subscript":
      return place.type === "integer" ? ["index"] : ["key"];
    case "assert_statement":
      return ["reason", "message"];
    case "comparison_operator":
      return ideasForExpected(place === first ? second : first, parent.tokens[0]);
    case "argument_list":
      return parent.parent ? ideasForArgument(place, parent.parent, test) : [];
    case "list":
    case "tuple":
      return ideasFor(parent, test).map((idea) => idea.replace(/(?<!s)s$/, ""));
    default:
      return [];
  }
}

function ideasFromKey(key: Syntax | undefined): string[] {
  return [stringValue(key) ?? []].flat();
}

function ideasForExpected(subject: Syntax | undefined, operator: string | undefined): string[] {
  const about =
    subject?.type === "subscript"
      ? stringValue(subject.children[1])
      : (dottedName(subject)?.at(-1) ?? calledName(subject));
  const word = operator === "!=" || operator === "not in" ? "unexpected" : "expected";
  return [word, ...(about ? [`${word}_${about}`] : [])];
}

function ideasForArgument(argument: Syntax, call: Syntax, test: PythonTest): string[] {
  const index = positionalArguments(call).indexOf(argument);
  if (/^assert|^approx$|^(starts|ends)with$/.test(calledName(call))) return ["expected"];
  const known = ARGUMENT_NAMES[calledName(call)]?.[index];
  const callee = calleeOf(call, test);
  const isBound =
    callee?.scope.owner?.kind === "class" && !decoratorNames(callee).includes("staticmethod");
  const parameter = callee && parametersOf(callee.node)[index + (isBound ? 1 : 0)];
  const isStarred = parameter?.node.type.includes("splat") ?? true;
  return [(isStarred ? known : parameter?.name) ?? []].flat();
}

const ARGUMENT_NAMES: Record<string, string[]> = {
  get: ["key"],
  setenv: ["variable"],
  write_text: ["text"],
  write: ["text"],
  patch: ["target"],
  hasattr: ["", "attribute"],
  getattr: ["", "attribute"],
};

/** The function that is called, also through a variable that holds an instance of a known class. */
function calleeOf(call: Syntax, test: PythonTest): Binding | undefined {
  const target = resolveExpression(test.scope, call.children[0]);
  if (target?.kind !== "defined") return undefined;
  const [binding] = target.bindings;
  const made =
    binding?.value?.type === "call" && resolveExpression(binding.scope, binding.value.children[0]);
  const owner = made && made.kind === "defined" ? made.bindings[0] : binding;
  if (owner?.kind === "class")
    return membersOf(owner)
      .get(target.attributes[0] ?? "__init__")
      ?.at(-1);
  return binding?.kind === "function" ? binding : undefined;
}
