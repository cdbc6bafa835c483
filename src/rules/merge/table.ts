import { groupBy } from "../../domain/collections.ts";
import { memoizeWeakly } from "../../domain/memo.ts";
import { undecorated } from "../../languages/python/codebase/definitions.ts";
import { isImmutableLiteral, isLiteral } from "../../languages/python/codebase/literals.ts";
import { ancestors, opensScope, type Syntax } from "../../languages/python/codebase/syntax.ts";
import { contentHash } from "../../system/hash.ts";
import { fingerprint } from "../facts/fingerprint.ts";
import { fixturesOf } from "../facts/fixtures.ts";
import { marksNamed } from "../facts/marks.ts";
import { supportOf } from "../facts/setting.ts";
import { createReader, frameOf } from "../facts/steps.ts";
import type { PythonTest } from "../suite.ts";

export type Members = readonly [PythonTest, ...PythonTest[]];

/** `cells` has one literal for each member; `places` are where the first member uses its own. */
export type Column = { cells: Syntax[]; places: Syntax[] };

const MAX_COLUMNS = 4;
const MAX_ROW_WIDTH = 90;
/** With the most columns, a row must be this short to be read at a glance. */
const MAX_CROWDED_WIDTH = 40;
/** A container wider than this stays in the body, and only its differing parts become columns. */
const MAX_WHOLE_CONTAINER = 40;

/** The test with its literals taken out. Tests of equal `key` differ in nothing else. */
export const shapeOf = memoizeWeakly((test: PythonTest): { key: string; holes: Syntax[] } => {
  const holes: Syntax[] = [];
  const read = createReader(test, {
    special(node) {
      if (!canBeParameter(node, test)) return undefined;
      holes.push(node);
      return "?";
    },
  });
  return { key: contentHash([frameOf(test), ...test.steps.map(read)].join("\n")), holes };
});

function canBeParameter(node: Syntax, test: PythonTest): boolean {
  if (!isLiteral(node) || node.type === "pair" || node.type === "expression_list") return false;
  if (node.parent?.type === "expression_statement") return false;
  return !ancestors(node, test.definition.node).some(
    ({ type, field }) =>
      /^(string|concatenated_string|type|case_pattern)$/.test(type) || field === "alias",
  );
}

/** The columns that set the members apart, or undefined if they make no faithful, readable table. */
export function tableOf(members: Members): Column[] | undefined {
  const [first] = members;
  const keyOf = (cell: Syntax) => fingerprint(cell, first.module, () => undefined);
  const textOf = ({ start, end }: Syntax) => first.module.text.slice(start, end);

  const differing = (cells: Syntax[]): Syntax[][] => {
    if (new Set(cells.map(keyOf)).size === 1) return [];
    const [model] = cells;
    const isSameBuild = cells.every(
      (cell) => cell.type === model?.type && cell.children.length === model.children.length,
    );
    if (!model || !isSameBuild || !/^(list|tuple|dictionary|pair)$/.test(model.type))
      return [cells];
    const parts = model.children.flatMap((_, index) =>
      differing(cells.flatMap((cell) => cell.children[index] ?? [])),
    );
    const isBulky = cells
      .map(textOf)
      .some((text) => text.length > MAX_WHOLE_CONTAINER || text.includes("\n"));
    return isBulky || model.type === "pair" ? parts : [cells];
  };
  const varying = shapeOf(first).holes.flatMap((_, index) =>
    differing(members.flatMap((test) => shapeOf(test).holes[index] ?? [])),
  );
  if (
    varying.some((cells) => !cells.every(isImmutableLiteral) && isMadeRepeatedly(cells[0], first))
  )
    return undefined;

  // Two lists that are equal are still two lists.
  const alike = groupBy(varying, (cells) =>
    cells.every(isImmutableLiteral) ? cells.map(keyOf).join() : cells,
  );
  const columns = [...alike.values()].map((same) => ({
    cells: same[0],
    places: same.flatMap(([place]) => place ?? []),
  }));
  const rows = members.map((_, row) =>
    columns
      .flatMap(({ cells }) => cells[row] ?? [])
      .map(textOf)
      .join(", "),
  );
  const maxWidth = columns.length < MAX_COLUMNS ? MAX_ROW_WIDTH : MAX_CROWDED_WIDTH;
  const isReadable =
    columns.length <= MAX_COLUMNS &&
    rows.every((row) => row.length <= maxWidth && !row.includes("\n"));
  return isReadable ? columns : undefined;
}

/** A row's list is made once, whereas the body's was made anew in each round or run. */
function isMadeRepeatedly(literal: Syntax | undefined, test: PythonTest): boolean {
  const { requested, automatic } = fixturesOf(test);
  const around = literal ? ancestors(literal, undecorated(test.definition.node)) : [];
  return (
    around.some(
      (node) => /^(for|while)_|comprehension|generator/.test(node.type) || opensScope(node),
    ) ||
    marksNamed(test, "parametrize").length > 0 ||
    [...requested, ...automatic].some(({ parametrized }) => parametrized) ||
    supportOf(test).some((code) => "name" in code && code.name === "pytest_generate_tests")
  );
}
