import { groupBy } from "../../domain/collections.ts";
import { isImmutableLiteral, isLiteral } from "../../languages/python/codebase/literals.ts";
import { outsideName, resolveExpression } from "../../languages/python/codebase/names.ts";
import {
  ancestors,
  dottedName,
  keywordArgument,
  positionalArguments,
  type Syntax,
} from "../../languages/python/codebase/syntax.ts";
import { lineAt } from "../../languages/python/codebase/test-cases.ts";
import { isComparable } from "../facts/comparable.ts";
import { columnsOf, fixturesOf } from "../facts/fixtures.ts";
import { decoratorMarks, type Mark } from "../facts/marks.ts";
import { mayLoseRows } from "../facts/setting.ts";
import { sharesState } from "../facts/state.ts";
import { bodyKey, bodyKeyWith, frameOf, frameWithout } from "../facts/steps.ts";
import { type Use, usesOf } from "../facts/uses.ts";
import type { Rule } from "../rule.ts";
import { nameFor, type PythonTest } from "../suite.ts";

type Row = { values: Map<string, Syntax>; uses: Use[] };

/** Stacked tables multiply. */
const MAX_ROWS = 2000;

/** A plain test that is one row of a parametrized test, written out. */
export const tableRow: Rule = function* (audit) {
  const plain = audit.open().filter((test) => tablesOf(test).length === 0 && isComparable(test));
  const byFrame = groupBy(plain, (test) => frameOf(test));
  const byBody = groupBy(plain, (test) => frameOf(test) + bodyKey(test));

  for (const table of audit.tests) {
    const marks = tablesOf(table);
    if (marks.length === 0 || !audit.stays(table) || !isComparable(table)) continue;
    const columns = marks.flatMap(columnsOf);
    const frame = frameWithout(table, { decorators: marks.map(({ node }) => node), columns });
    if (!byFrame.has(frame) || !onlyReads(table, columns) || sharesState(table)) continue;
    if (mayLoseRows(table)) continue;

    for (const row of marks
      .map(rowsOf)
      .reduce(product)
      .filter((each) => canInline(table, each))) {
      for (const test of byBody.get(frame + bodyKeyWith(table, row)) ?? []) {
        const reason = `Repeats a row of ${nameFor(test, table)}: ${describe(row, marks)}.`;
        yield { action: "delete", test, coveredBy: table, category: "repeats-row", reason };
      }
    }
  }
};

function tablesOf(test: PythonTest): Mark[] {
  return decoratorMarks(test.definition).filter(({ name }) => name === "parametrize");
}

/** No column is assigned to, or stands in for a fixture that other fixtures use. */
function onlyReads(table: PythonTest, columns: readonly string[]): boolean {
  const { names } = fixturesOf(table);
  return columns.every(
    (name) => table.scope.names.get(name)?.length === 1 && !names.includes(name),
  );
}

function rowsOf(mark: Mark): Row[] {
  const columns = columnsOf(mark);
  const [names, written = keywordArgument(mark.node, "argvalues")] = positionalArguments(mark.node);
  const target = resolveExpression(mark.scope, written);
  const constant =
    target?.kind === "defined" && target.bindings.length === 1 ? target.bindings[0] : undefined;
  const list = constant?.scope.module === mark.scope.module ? constant.value : written;
  if (list?.type !== "list" && list?.type !== "tuple") return [];

  const isBare =
    columns.length === 1 && names?.type === "string" && !names.children[1]?.text.includes(",");
  return list.children.flatMap((row) => {
    const isParam = outsideName(mark.scope, row) === "pytest.param";
    if (isParam && keywordArgument(row, "marks")) return [];
    const cells = isParam
      ? positionalArguments(row)
      : isBare
        ? [row]
        : /^(tuple|list)$/.test(row.type)
          ? row.children
          : [];
    // Anything else is worked out at collection, before the test's fixtures have run.
    if (
      cells.length !== columns.length ||
      !cells.every((cell) => isLiteral(cell) || dottedName(cell))
    )
      return [];
    const uses = constant && cells.some((cell) => !isLiteral(cell)) ? usesOf(constant) : [];
    return [{ values: new Map(cells.map((cell, index) => [columns[index] ?? "", cell])), uses }];
  });
}

function product(rows: Row[], others: Row[]): Row[] {
  if (rows.length * others.length > MAX_ROWS) return [];
  return rows.flatMap((row) =>
    others.map((other) => ({
      values: new Map([...row.values, ...other.values]),
      uses: [...row.uses, ...other.uses],
    })),
  );
}

/** One list that is used twice is not two lists. */
function canInline(table: PythonTest, { values }: Row): boolean {
  return [...values].every(([name, value]) => {
    if (isImmutableLiteral(value) || dottedName(value)) return true;
    const [use, secondUse] = usesOf(table.definition).filter(({ node }) => node.text === name);
    return (
      !secondUse &&
      !(
        use &&
        ancestors(use.node, table.definition.node).some(({ type }) =>
          /^(for|while)_|comprehension|generator|lambda/.test(type),
        )
      )
    );
  });
}

function describe({ values }: Row, [mark]: Mark[]): string {
  const [first] = values.values();
  return mark && first ? `the one at line ${lineAt(mark.scope.module, first.start)}` : "";
}
