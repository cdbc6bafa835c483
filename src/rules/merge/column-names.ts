import { groupBy } from "../../domain/collections.ts";
import type { Binding } from "../../languages/python/codebase/scope.ts";
import { descendants, field, type Syntax } from "../../languages/python/codebase/syntax.ts";
import { commentsBetween } from "../facts/comments.ts";
import { columnsOf, fixturesOf, isFixtureName } from "../facts/fixtures.ts";
import { marksNamed } from "../facts/marks.ts";
import type { PythonTest } from "../suite.ts";
import { ideasFor } from "./name-ideas.ts";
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
const ORDINALS = ["first", "second", "third", "fourth"];
const OUTCOME = /expected|^(message|pattern|reason)$/;
const MAX_NAME_LENGTH = 32;

/**
 * Names each column after its use, avoiding every name that the test or its fixtures use. Inputs
 * come before what is expected of them.
 */
export function nameColumns(test: PythonTest, columns: readonly Column[]): NamedColumn[] {
  const inUse = new Set(
    descendants(test.definition.node)
      .filter(isVariable)
      .map(({ text }) => text),
  );
  for (const name of test.scope.names.keys()) inUse.add(name);
  const ofPytest = new Set([
    ...fixturesOf(test).names,
    ...marksNamed(test, "parametrize").flatMap(columnsOf),
  ]);
  const isFree = (name: string) =>
    !RESERVED.has(name) &&
    !ofPytest.has(name) &&
    !test.sites.some(({ holder }) => isFixtureName(holder, name));

  const places = new Set(columns.flatMap((column) => column.places));
  const drafts = columns.map((column) => {
    const ideas = column.places
      .flatMap((place) => ideasFor(place, test, (node) => places.has(node)))
      .flatMap(asIdentifier);
    return { column, ideas: ideas.length > 0 ? ideas : ["value"] };
  });
  const rivals = groupBy(drafts, ({ ideas }) => ideas[0]);

  const named = drafts.map((draft): NamedColumn => {
    const { column, ideas } = draft;
    const replaced = column.places
      .map((place) => soleAssignment(place, test))
      .find((each) => each && isFree(each.name));
    if (replaced) return { ...column, name: replaced.name, replaces: replaced.node };

    const [best] = ideas;
    const same = rivals.get(best) ?? [draft];
    const isItsOwn = (idea: string) =>
      same.every((other) => other === draft || !other.ideas.includes(idea));
    const ranked = same.length > 1 ? [`${ORDINALS[same.indexOf(draft)]}_${best}`] : [];
    const candidates = [
      ...ideas.filter(isItsOwn),
      ...ranked,
      OUTCOME.test(best ?? "") ? `${best}_value` : `given_${best}`,
    ];
    const isAvailable = (name: string) => isFree(name) && !inUse.has(name);
    let name = candidates.find(isAvailable);
    for (let number = 2; !name; number++) name = [`${best}_${number}`].find(isAvailable);
    inUse.add(name);
    return { ...column, name };
  });
  return named.sort((a, b) => Number(OUTCOME.test(a.name)) - Number(OUTCOME.test(b.name)));
}

function isVariable({ type, field, parent }: Syntax): boolean {
  const isKeyword = field === "name" && parent?.type === "keyword_argument";
  return type === "identifier" && field !== "attribute" && !isKeyword;
}

function asIdentifier(idea: string): string[] {
  const name = idea
    .toLowerCase()
    .replace(/[- ]/g, "_")
    .replace(/^_+|_+$/g, "");
  return /^[a-z]\w*$/.test(name) && name.length <= MAX_NAME_LENGTH ? [name] : [];
}

/** The binding of `name = literal`, if that is a statement of the body, alone on its line. */
function soleAssignment(literal: Syntax, { scope, module }: PythonTest): Binding | undefined {
  const [binding, other] = scope.names.get(field(literal.parent, "left")?.text ?? "") ?? [];
  if (binding?.value !== literal || other || binding.conditional) return undefined;
  const { node } = binding;
  const line = module.text.slice(
    module.text.lastIndexOf("\n", node.start) + 1,
    module.text.indexOf("\n", node.end),
  );
  const isAlone = line.trim() === module.text.slice(node.start, node.end);
  return isAlone &&
    node.children[0] === literal.parent &&
    commentsBetween(module, node).length === 0
    ? binding
    : undefined;
}
