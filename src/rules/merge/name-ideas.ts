import { decoratorNames, membersOf } from "../../languages/python/codebase/classes.ts";
import { parametersOf } from "../../languages/python/codebase/definitions.ts";
import { stringValue } from "../../languages/python/codebase/literals.ts";
import {
  calledName,
  dottedName,
  positionalArguments,
  type Syntax,
} from "../../languages/python/codebase/syntax.ts";
import { calleeOf } from "../facts/callees.ts";
import type { PythonTest } from "../suite.ts";

/** For calls outside the project that tests often vary. */
const ARGUMENT_NAMES = new Map([
  ["get", ["key"]],
  ["getattr", ["", "attribute"]],
  ["hasattr", ["", "attribute"]],
  ["invoke", ["", "args"]],
  ["patch", ["target"]],
  ["setenv", ["variable"]],
  ["write", ["text"]],
  ["write_text", ["text"]],
]);

/** What a person might call the literal at this place, the best first. `varies` tells the table's other places. */
export function ideasFor(
  place: Syntax,
  test: PythonTest,
  varies: (node: Syntax) => boolean,
): string[] {
  const { parent } = place;
  const [first, second] = parent?.children ?? [];
  const fromKey = (key?: Syntax) => (key && !varies(key) ? [stringValue(key) ?? []].flat() : []);
  switch (parent?.type) {
    case "keyword_argument":
      return first?.text === "match" ? ["message", "pattern"] : [first?.text ?? ""];
    case "assignment":
      return dottedName(first)?.slice(-1) ?? fromKey(first?.children[1]);
    case "pair":
      return place === first ? ["key"] : fromKey(first);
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
      return ideasFor(parent, test, varies).map((idea) => idea.replace(/(?<!s)s$/, ""));
    default:
      return [];
  }
}

function ideasForExpected(subject: Syntax | undefined, operator: string | undefined): string[] {
  const word = operator === "!=" || operator === "not in" ? "unexpected" : "expected";
  const about =
    subject?.type === "subscript"
      ? stringValue(subject.children[1])
      : (dottedName(subject)?.at(-1) ?? calledName(subject));
  return about ? [word, `${word}_${about}`] : [word];
}

function ideasForArgument(argument: Syntax, call: Syntax, test: PythonTest): string[] {
  if (/^assert|^approx$|^(starts|ends)with$/.test(calledName(call))) return ["expected"];
  const index = positionalArguments(call).indexOf(argument);
  const callee = calleeOf(call, test);
  const body = callee?.kind === "class" ? membersOf(callee).get("__init__")?.at(-1) : callee;
  const isBound =
    body?.scope.owner?.kind === "class" && !decoratorNames(body).includes("staticmethod");
  const parameter = body && parametersOf(body.node)[index + (isBound ? 1 : 0)];
  if (parameter && !parameter.node.type.includes("splat")) return [parameter.name];
  return ARGUMENT_NAMES.get(calledName(call))?.slice(index, index + 1) ?? [];
}
