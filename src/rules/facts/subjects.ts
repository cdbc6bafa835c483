import { memoizeWeakly } from "../../domain/memo.ts";
import { lineageOf } from "../../languages/python/codebase/classes.ts";
import { resolveName } from "../../languages/python/codebase/names.ts";
import type { Module } from "../../languages/python/codebase/scope.ts";
import type { PythonTest } from "../suite.ts";
import { supportOf } from "./setting.ts";
import { dependenciesOf, isTestCode, usesOf, withHelpers } from "./uses.ts";

/** `TimeRange` and `time_range` both give `["time", "range"]`. */
export function wordsOf(name: string): string[] {
  return (
    name
      .replace(/(?<=[a-z\d])(?=[A-Z])/g, "_")
      .toLowerCase()
      .match(/[\p{L}\p{N}]+/gu) ?? []
  );
}

/** A function or class of the project that the test is named after, when it uses only others. */
export function neglectedSubject(test: PythonTest): string | undefined {
  const imported = importedSubjects(test.module);
  const words = wordsOf(test.case.name);
  const phrases = words.flatMap((_, start) =>
    words.slice(start).map((_, length) => words.slice(start, start + length + 1).join()),
  );
  const named = phrases.flatMap((phrase) => imported.get(phrase) ?? []);
  if (named.length === 0) return undefined;
  const code = [test.definition, ...supportOf(test)].flatMap(withHelpers);
  const bases = code
    .flatMap(dependenciesOf)
    .flatMap((each) => (each.kind === "class" ? lineageOf(each).classes : []));
  const used = new Set([
    ...code.flatMap(usesOf).flatMap(({ parts }) => parts),
    ...bases.map(({ name }) => name),
  ]);
  return named.some((name) => used.has(name))
    ? undefined
    : named.sort((a, b) => b.length - a.length)[0];
}

/** By their words. A name of one word is too likely to be an ordinary word in a test's name. */
const importedSubjects = memoizeWeakly(({ scope }: Module): Map<string, string> => {
  const names = [...scope.names.keys()].filter((name) => {
    const target = resolveName(scope, [name]);
    return (
      wordsOf(name).length > 1 && target.kind === "defined" && !target.bindings.some(isTestCode)
    );
  });
  return new Map(names.map((name) => [wordsOf(name).join(), name]));
});
