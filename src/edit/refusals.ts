import type { Refusal } from "../domain/edit-plan.ts";
import type { EditUnit } from "../domain/edit-units.ts";
import type { Finding } from "../domain/finding.ts";
import { withoutPath } from "../domain/ids.ts";

/** `reason` completes a sentence that starts with the name of the finding's test. */
export type Objection = { finding: Finding; unit: EditUnit; reason: string };

/** A merge is refused whole: every member gets the sentence about the one that stands in the way. */
export function refusalsFor({ finding, unit, reason }: Objection): Refusal[] {
  const name = withoutPath(finding.test);
  return unit.map((member) => ({ finding: member, reason: `${name} ${reason}` }));
}

export function refuseWhole(unit: EditUnit, reason: string): Refusal[] {
  return refusalsFor({ finding: unit[0], unit, reason });
}
