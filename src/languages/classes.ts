import type { Suite, Test } from "./definition.ts";

const HOOK = /^(?:set_?up|tear_?down|before|after|dispose|initialize|init$|deinit$|__construct)/i;

/** A class is dropped with its last test, unless it may be running tests that it inherits. */
export function classSuite(name: string, bases: readonly string[], plainBase: RegExp): Suite {
  const base = bases.find((candidate) => !plainBase.test(candidate));
  return { name, symbol: name, stays: base && `it may inherit tests from ${base}` };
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
