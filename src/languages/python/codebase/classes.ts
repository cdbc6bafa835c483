import { memoizeWeakly } from "../../../domain/memo.ts";
import { decoratorsOf, undecorated } from "./definitions.ts";
import { outsideName, resolveName } from "./names.ts";
import { type Binding, liveBindings, scopeOf } from "./scope.ts";
import { dottedName, positionalArguments } from "./syntax.ts";

type Lineage = {
  /** The class and its bases within the project, in the order in which attributes are looked up. */
  classes: Binding[];
  /** Bases whose code cannot be seen, such as `unittest.TestCase`. */
  outsideBases: string[];
};

const PLAIN_BASES = /^(object|abc\.ABC|typing\.Generic)$/;

export const lineageOf = memoizeWeakly((owner: Binding): Lineage => lineage(owner, []));

function lineage(owner: Binding, descendants: readonly Binding[]): Lineage {
  const classes = [owner];
  const outsideBases: string[] = [];
  for (const base of positionalArguments(undecorated(owner.node))) {
    const parts = dottedName(base.type === "subscript" ? base.children[0] : base) ?? ["?"];
    const target = resolveName(owner.scope, parts, owner.node.start);
    const parent =
      target.kind === "defined" ? classAt(target.bindings, target.attributes) : undefined;
    if (parent && parent !== owner && !descendants.includes(parent)) {
      const inherited = lineage(parent, [...descendants, owner]);
      classes.push(...inherited.classes);
      outsideBases.push(...inherited.outsideBases);
    } else {
      const name = "name" in target ? target.name : parts.join(".");
      if (!PLAIN_BASES.test(name)) outsideBases.push(name);
    }
  }
  // A base that two parents share comes after both.
  const distinct = [...new Set(classes.toReversed())].reverse();
  return { classes: distinct, outsideBases: [...new Set(outsideBases)] };
}

function classAt(bindings: Binding[], [nested, ...rest]: string[]): Binding | undefined {
  const found = bindings.findLast(({ kind }) => kind === "class");
  return found && nested ? classAt(liveBindings(scopeOf(found), nested), rest) : found;
}

/** The bindings of each attribute, from the nearest class that has it. */
export const membersOf = memoizeWeakly((owner: Binding): Map<string, Binding[]> => {
  const members = new Map<string, Binding[]>();
  for (const scope of lineageOf(owner).classes.toReversed().map(scopeOf)) {
    for (const name of scope.names.keys()) members.set(name, liveBindings(scope, name));
  }
  return members;
});

export function isUnittestCase(owner: Binding): boolean {
  return lineageOf(owner).outsideBases.some((name) => name.endsWith("TestCase"));
}

/** The outside names of a definition's decorators; the project's own give empty strings. */
export const decoratorNames = memoizeWeakly((definition: Binding): string[] =>
  decoratorsOf(definition.node).map((node) => outsideName(definition.scope, node)),
);

export function isFixture(definition: Binding): boolean {
  return decoratorNames(definition).some((name) => /(^|[._])fixture$/.test(name));
}
