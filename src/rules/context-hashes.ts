import type { TestId } from "../domain/ids.ts";
import { memoize } from "../domain/memo.ts";
import type { SourceTree } from "../domain/source.ts";
import type { ContextHashes, TestFile } from "../domain/suite.ts";
import { contentHash } from "../system/hash.ts";
import { meaningOf } from "./facts/fingerprint.ts";
import { settingOf } from "./facts/setting.ts";
import { usesOf } from "./facts/uses.ts";
import { isMarkedToKeep } from "./protections.ts";
import { type PythonTest, readSuite } from "./suite.ts";

/**
 * For each pytest test, a hash of the test code that it depends on: fixtures, helpers, constants,
 * imports, marks, set-up and hooks. Editing, moving or removing its neighbours leaves it unchanged.
 */
export async function contextHashes(
  tree: SourceTree,
  files: readonly TestFile[],
): Promise<ContextHashes> {
  return contextHashesOnDemand((await readSuite(tree, files)).tests);
}

/** Hashing a test parses all that it imports, and most tests are never asked about. */
export function contextHashesOnDemand(tests: readonly PythonTest[]): ContextHashes {
  const byId = new Map(tests.map((test) => [test.id, test]));
  const get = memoize((id: TestId) => {
    const test = byId.get(id);
    return test && contextHash(test);
  });
  return { get };
}

export function contextHashesOf(tests: readonly PythonTest[]): Map<TestId, string> {
  return new Map(tests.map((test) => [test.id, contextHash(test)]));
}

function contextHash(test: PythonTest): string {
  const meanings = usesOf(test.definition).flatMap((use) =>
    use.target ? meaningOf(use, test.module) : [],
  );
  return contentHash([settingOf(test), isMarkedToKeep(test), ...meanings].join());
}
