import { UserError } from "../../domain/errors.ts";
import { annotate, explain, fail } from "./log.ts";
import { readStep, type Step } from "./step.ts";

type Mode = {
  load(): Promise<{ run(step: Step): Promise<void> }>;
  runsRepositoryCode?: boolean;
};

const MODES = new Map<string, Mode>([
  ["test", { load: () => import("./modes/test.ts"), runsRepositoryCode: true }],
  ["review", { load: () => import("./modes/review.ts") }],
  ["apply", { load: () => import("./modes/apply.ts") }],
  ["plan", { load: () => import("./modes/plan.ts"), runsRepositoryCode: true }],
  ["gate", { load: () => import("./modes/gate.ts") }],
  ["measure", { load: () => import("./modes/measure.ts"), runsRepositoryCode: true }],
  ["audit", { load: () => import("./modes/audit.ts") }],
  ["verify", { load: () => import("./modes/verify.ts"), runsRepositoryCode: true }],
  ["publish", { load: () => import("./modes/publish.ts") }],
]);

/** These can hold secrets and a writing token on a stranger's behalf. They never run repository code. */
const PRIVILEGED_EVENTS: Record<string, string[]> = {
  pull_request_target: ["review"],
  workflow_run: ["review"],
  issue_comment: ["apply"],
  pull_request_review_comment: ["apply"],
  pull_request_review: ["apply"],
  commit_comment: ["apply"],
  discussion_comment: ["apply"],
};
const MODES_BY_EVENT: Record<string, string[]> = {
  ...PRIVILEGED_EVENTS,
  pull_request: ["test", "review"],
  schedule: ["measure", "audit", "verify", "publish"],
};

export async function main(): Promise<void> {
  const interruption = new AbortController();
  for (const name of ["SIGINT", "SIGTERM"]) process.once(name, () => interruption.abort());
  try {
    const step = readStep(interruption.signal);
    for (const mode of modesOf(step)) {
      step.signal.throwIfAborted();
      await (await mode.load()).run(step);
    }
  } catch (error) {
    fail(interruption.signal.aborted ? "tests-diet was cancelled." : explain(error));
  }
}

function modesOf({ mode: given, event: { eventName }, apiKey }: Step): Mode[] {
  const names = given ? [given] : (MODES_BY_EVENT[eventName] ?? ["test"]);
  const modes = names.map((name) => {
    const mode = MODES.get(name);
    if (mode) return mode;
    const known = [...MODES.keys()].join(", ");
    throw new UserError(`The input \`mode\` is "${name}". Give one of ${known}, or leave it out.`);
  });
  if (modes.some((mode) => mode.runsRepositoryCode)) {
    if (eventName in PRIVILEGED_EVENTS) {
      throw new UserError(
        `\`mode: ${given}\` runs repository code, which is unsafe on \`${eventName}\`. Run it on \`pull_request\`.`,
      );
    }
    if (apiKey) {
      annotate(
        "warning",
        "This job holds the model's key and runs repository code, which can find it. Give `api-key` only to a separate `review` or `audit` job.",
      );
    }
  }
  return modes;
}
