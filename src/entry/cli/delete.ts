import { type ApplyFlags, run as apply } from "./apply.ts";
import type { CliContext, ExitCode } from "./context.ts";

export function run(context: CliContext, flags: ApplyFlags, ids: string[]): Promise<ExitCode> {
  return apply(context, { ...flags, deletionsOnly: true }, ids);
}
