import type { Suite, Test } from "./definition.ts";
import type { Node } from "./parser.ts";
import { fieldText, lastName } from "./syntax.ts";

const HOOK = /^(?:set_?up|tear_?down|before|after|dispose|initialize|init$|deinit$|__construct)/i;

export function classSuite(node: Node, bases: readonly Node[] = []): Suite {
  const name = lastName(fieldText(node, "name"));
  return { name, symbol: name, bases: bases.map(({ text }) => lastName(text)) };
}

export function methodTest(name: string, overrides = false): Test {
  return { name, symbol: name, stays: overrides ? "it overrides an inherited test" : undefined };
}

/** By the name of a method, or of its annotation. */
export function isHook(name: string): boolean {
  return HOOK.test(name);
}

/** By the name of an annotation. `@VisibleForTest` and its like mark production code. */
export function isJunitTest(name: string): boolean {
  return /^(?!Before|After|\w*For)(?:\w*Test|TestFactory|TestTemplate|Theory)$/.test(name);
}
