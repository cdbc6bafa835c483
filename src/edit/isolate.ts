import type { EditStep } from "../domain/edit-plan.ts";
import type { Damage } from "./compare-runs.ts";

/** Makes the edits of both lists, and says what is wrong. Those in `accepted` passed before. */
export type Attempt = (
  accepted: readonly EditStep[],
  batch: readonly EditStep[],
) => Promise<Damage[]>;

/**
 * Finds steps that pass together. One attempt does if all pass; one more if the damage names its
 * steps. Otherwise the steps are split: by the file of the damage, then in halves.
 */
export async function isolateFailures(
  steps: readonly EditStep[],
  attempt: Attempt,
): Promise<{ accepted: EditStep[]; rejected: Map<EditStep, string> }> {
  let accepted: EditStep[] = [];
  const rejected = new Map<EditStep, string>();
  const pending = [steps];
  for (let batch = pending.pop(); batch; batch = pending.pop()) {
    const [first] = batch;
    if (!first) continue;
    const damage = await attempt(accepted, batch);
    const members = new Set(batch);
    const blamed = damage.flatMap(({ step, reason }) =>
      step && members.has(step) ? [{ step, reason }] : [],
    );
    if (!damage[0]) {
      accepted = [...accepted, ...batch];
    } else if (blamed.length > 0) {
      for (const { step, reason } of blamed) rejected.set(step, reason);
      pending.push(batch.filter((step) => !rejected.has(step)));
    } else if (batch.length === 1) {
      rejected.set(first, damage[0].reason);
    } else {
      pending.push(...split(batch, damage).reverse());
    }
  }
  return { accepted, rejected };
}

function split(batch: readonly EditStep[], damage: readonly Damage[]): (readonly EditStep[])[] {
  const paths = new Set(damage.map(({ path }) => path));
  const isSuspect = ({ findings }: EditStep) => findings.some(({ path }) => paths.has(path));
  const suspects = batch.filter(isSuspect);
  if (suspects.length > 0 && suspects.length < batch.length)
    return [batch.filter((step) => !isSuspect(step)), suspects];
  const half = Math.ceil(batch.length / 2);
  return [batch.slice(0, half), batch.slice(half)];
}
