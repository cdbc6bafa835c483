import { calledName, field, type Syntax } from "../../languages/python/codebase/syntax.ts";
import { BLUNT, dropItem, type Operator, operand, PLAIN, put, SHARP } from "./variant.ts";

/** Names that are easily written for one another. */
const NEAR_NAMES = new Map(
  Object.entries({
    all: ["any"],
    any: ["all"],
    casefold: ["lower"],
    ceil: ["floor"],
    deepcopy: ["copy"],
    endswith: ["startswith"],
    find: ["rfind"],
    floor: ["ceil"],
    fullmatch: ["match"],
    lstrip: ["strip"],
    match: ["search"],
    max: ["min"],
    min: ["max"],
    partition: ["rpartition"],
    rfind: ["find"],
    round: ["int"],
    rpartition: ["partition"],
    rsplit: ["split"],
    rstrip: ["strip"],
    search: ["match"],
    sorted: ["list"],
    startswith: ["endswith"],
    strip: ["lstrip", "rstrip"],
    sum: ["max"],
  }),
);

/** By method and number of arguments: one more argument, which narrows what the method does. */
const NARROWING = new Map(
  Object.entries({
    "pop/0": "0",
    "split/0": '" "',
    "split/1": "1",
    "strip/0": '" "',
    "lstrip/0": '" "',
    "rstrip/0": '" "',
    "replace/2": "1",
  }),
);

const CAN_BE_LEFT_OUT = /^(keyword_argument|list_splat|dictionary_splat)$/;

export const mutateCall: Operator = (node, source) => {
  const [callee] = node.children;
  const list = field(node, "arguments");
  const name = calledName(node);
  if (!callee || !list || name === "super" || name === "cast") return [];
  const receiver = callee.type === "attribute" ? callee.children[0] : undefined;
  const given = list.type === "argument_list" ? list.children : [];
  const nameNode = (receiver && callee.children[1]) || callee;

  // A call whose result is unused is left out as a whole, by the statement's own mutant.
  const isStatement = node.parent?.type === "expression_statement";
  const inputs = isStatement ? [] : [receiver, ...given.slice(0, 2)].filter(isValue);
  const narrowing = receiver && NARROWING.get(`${name}/${given.length}`);
  const last = given.at(-1);
  const narrowAt = last?.end ?? list.end - 1;
  return [
    ...(NEAR_NAMES.get(name) ?? []).map((other) => put(nameNode, other, SHARP)),
    ...(narrowing && list.type === "argument_list"
      ? [put({ start: narrowAt, end: narrowAt }, last ? `, ${narrowing}` : narrowing, SHARP)]
      : []),
    ...(receiver && name === "pop" && !last
      ? [put(node, `${operand(receiver, source)}[-1]`, SHARP)]
      : []),
    ...inputs.map((input) =>
      put(node, operand(input, source), input === (receiver ?? given[0]) ? PLAIN : BLUNT),
    ),
    ...given.flatMap((argument, index) => {
      if (CAN_BE_LEFT_OUT.test(argument.type)) return dropItem(list, index, source, SHARP);
      return /^(identifier|attribute)$/.test(argument.type) ? [put(argument, "None", BLUNT)] : [];
    }),
  ];
};

/** Something that could be mistaken for the call's result. */
function isValue(node: Syntax | undefined): node is Syntax {
  if (!node || CAN_BE_LEFT_OUT.test(node.type)) return false;
  return node.text !== "self" && node.text !== "cls" && calledName(node) !== "super";
}
