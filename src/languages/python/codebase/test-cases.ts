import { lineFinder } from "../../../domain/lines.ts";
import { memoizeWeakly } from "../../../domain/memo.ts";
import type { TestCase } from "../../../domain/suite.ts";
import { contentHash } from "../../../system/hash.ts";
import type { Site } from "./collection.ts";
import type { Binding, Module } from "./scope.ts";

export function testCaseOf(test: Binding, sites: readonly Site[]): TestCase {
  const { module } = test.scope;
  const { start, end } = test.node;
  const name = qualifiedName(test);
  const id = `${module.path}::${name}`;
  const isPlain = sites.length === 1 && sites[0]?.id === id;
  return {
    id,
    name,
    startLine: lineAt(module, start),
    endLine: lineAt(module, end - 1),
    span: { start, end },
    hash: contentHash(module.text.slice(start, end).replaceAll("\r\n", "\n")),
    ...(isPlain ? {} : { collectedAs: sites.map((site) => site.id) }),
  };
}

function qualifiedName({ name, scope }: Binding): string {
  return scope.owner ? `${qualifiedName(scope.owner)}::${name}` : name;
}

const lineFinderOf = memoizeWeakly(({ text }: Module) => lineFinder(text));

export function lineAt(module: Module, offset: number): number {
  return lineFinderOf(module)(offset);
}
