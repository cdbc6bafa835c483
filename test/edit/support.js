import { expect } from "vitest";
import { beforeAndAfter, edited } from "../support/edits.js";

export const PATH = "tests/test_it.py";
export const STAYS = "def test_stays():\n    assert 1\n";
export const OTHER_TESTS = { "tests/test_other.py": STAYS };

/** Deletes every test whose name starts with `test_gone`, and expects just the `-` lines to go. */
export async function expectDeletion(marked, others = {}) {
  const { before, after } = beforeAndAfter(marked);
  const names = before.match(/(?<=def )test_gone\w*/g);
  const { files, reasons } = await edited({ [PATH]: before, ...OTHER_TESTS, ...others }, names);
  expect(reasons).toEqual([]);
  expect(files).toEqual({ [PATH]: after || null });
}
