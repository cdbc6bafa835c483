import type { Decision } from "../domain/selection.ts";

/** `steps` lead from a change to the conclusion that any test may be affected. */
export function decideAll(basis: Decision["basis"], steps: readonly string[]): Decision {
  // A long chain is told by its ends.
  const reason = [...new Set([steps[0], steps.at(-1)])].join("; ");
  return {
    basis,
    selection: { kind: "all", reason },
    explain: () => ({ selected: true, steps: [...steps, "so every test runs"] }),
  };
}

export function decideNone(basis: Decision["basis"], reason: string): Decision {
  return {
    basis,
    selection: { kind: "none", reason },
    explain: () => ({ selected: false, steps: [reason] }),
  };
}
