import type { Project } from "../config/project.ts";
import type { Fault } from "../domain/finding.ts";
import type { TestId } from "../domain/ids.ts";

/** `lost` are faults that the originals caught and the replacements let through. */
export type KillCheck = { checked: number; lost: Fault[]; problem?: string };

/** Call it after the edits. Ids are as pytest collects them; there is one answer for each swap. */
export type CheckKills = (
  swaps: readonly { originals: readonly TestId[]; replacements: readonly TestId[] }[],
) => Promise<KillCheck[]>;

/** Call it before the edits, with every test that a merge or rewrite will replace. */
export async function recordKills(
  _project: Project,
  _originals: readonly TestId[],
  _options: { signal?: AbortSignal } = {},
): Promise<CheckKills> {
  return async (swaps) => swaps.map(() => ({ checked: 0, lost: [], problem: "not built yet" }));
}
