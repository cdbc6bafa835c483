import { groupBy } from "../../domain/collections.ts";
import { decoratorNames, lineageOf } from "../../languages/python/codebase/classes.ts";
import { blockOf, parametersOf } from "../../languages/python/codebase/definitions.ts";
import { descendants } from "../../languages/python/codebase/syntax.ts";
import { textBefore } from "../facts/comments.ts";
import { isComparable } from "../facts/comparable.ts";
import { decoratorMarks } from "../facts/marks.ts";
import { sharesState } from "../facts/state.ts";
import { nameColumns } from "../merge/column-names.ts";
import { notesOf, pragmasOf } from "../merge/notes.ts";
import { type Members, shapeOf, tableOf } from "../merge/table.ts";
import { nameMergedTest, sharedWords } from "../merge/test-name.ts";
import { writeMerged } from "../merge/write.ts";
import type { Audit, Proposal, Rule } from "../rule.ts";
import type { PythonTest } from "../suite.ts";

/** Two tests are shorter than their table. */
const MIN_ROWS = 3;
const MAX_ROWS = 40;
/** A test that takes more explaining is no mere row. */
const MAX_NOTE_LINES = 3;
/** Tests further apart than this, with no word of their names in common, are about different things. */
const MAX_DISTANCE = 5;
/** Rows so wide that they wrap make a table longer than the tests were. */
const MAX_GROWTH = 1.2;
/** The lines that the table itself takes, apart from its rows. */
const TABLE_LINES = 8;
/** How many unfinished tables a test is tried against, which keeps the work linear. */
const MAX_OPEN_TABLES = 4;

/** Tests of one class or module that differ only in literals become one parametrized test. */
export const merge: Rule = function* (audit) {
  const taken = new Set<string>();
  const order = new Map(
    audit.tests.filter((test) => !audit.isDeleted(test)).map((test, index) => [test, index]),
  );
  const candidates = audit.open().filter((test) => canBeRow(test, audit));
  for (const neighbours of groupBy(candidates, ({ definition }) => definition.scope).values()) {
    if (neighbours.length < MIN_ROWS) continue;
    for (const alike of groupBy(
      neighbours,
      (test) => shapeOf(test).key + pragmasOf(test),
    ).values()) {
      for (const members of alike.length < MIN_ROWS ? [] : partition(alike, order)) {
        const proposal = members.length >= MIN_ROWS && propose(members, taken);
        if (proposal) yield proposal;
      }
    }
  }
};

function canBeRow(test: PythonTest, audit: Audit): boolean {
  const { definition, module } = test;
  const { owner } = definition.scope;
  const pytestNames = module.scope.names.get("pytest") ?? [];
  return (
    isComparable(test) &&
    audit.mayMerge(test) &&
    audit.measured(test)?.outcome !== "failed" &&
    // unittest's methods take no parameters, and another package's base may be such a class.
    (!owner || lineageOf(owner).outsideBases.length === 0) &&
    !decoratorNames(definition).includes("staticmethod") &&
    decoratorMarks(definition).every(({ name }) => name !== "parametrize") &&
    parametersOf(definition.node).every(({ required }) => required) &&
    pytestNames.every(
      ({ source, node }) => source?.module === "pytest" && node.start < definition.node.start,
    ) &&
    (textBefore(module, blockOf(definition.node).start).trim() === "" ||
      blockOf(definition.node).children.length === 1)
  );
}

/** Each test joins the latest table that stays readable with it. */
function partition(
  alike: readonly PythonTest[],
  order: ReadonlyMap<PythonTest, number>,
): Members[] {
  const tables: [PythonTest, ...PythonTest[]][] = [];
  for (const test of alike) {
    const distanceTo = (members: Members) =>
      (order.get(test) ?? 0) - (order.get(members.at(-1) ?? test) ?? 0);
    const table = tables.slice(-MAX_OPEN_TABLES).findLast(
      (members) =>
        members.length < MAX_ROWS &&
        // A row runs where the first member stood, so a test that shares state must not pass another.
        (distanceTo(members) === 1 || !sharesState(test)) &&
        (distanceTo(members) <= MAX_DISTANCE || sharedWords([...members, test]).length > 0) &&
        tableOf([...members, test]) &&
        notesOf([...members, test]).ofRows.every((lines) => lines.length <= MAX_NOTE_LINES),
    );
    if (table) table.push(test);
    else tables.push([test]);
  }
  return tables;
}

function propose(members: Members, taken: Set<string>): Proposal | undefined {
  const [first] = members;
  const columns = tableOf(members) ?? [];
  const notes = notesOf(members);
  // Such a string cannot be indented anew without changing it.
  const hasMultilineString = first.steps
    .flatMap((step) => descendants(step))
    .some(({ type, text }) => type === "string_content" && text.includes("\n"));
  const name = columns.length > 0 && !hasMultilineString && nameMergedTest(members, taken);
  if (!name) return undefined;
  const code = writeMerged(members, name, nameColumns(first, columns), notes);
  const linesBefore = members.reduce(
    (sum, test) => sum + test.case.endLine - test.case.startLine + 3,
    0,
  );
  if (code.split("\n").length > linesBefore * MAX_GROWTH + TABLE_LINES) return undefined;
  return {
    action: "merge",
    tests: [...members],
    category: "differs-in-literals",
    reason: `One of ${members.length} tests that differ only in literals. \`${name}\` runs each as a row, under its old name.`,
    newCode: { code, imports: ["import pytest"], author: "rule", hasRun: false },
  };
}
