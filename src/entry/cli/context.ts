import type { Project } from "../../config/project.ts";
import { inert, inertJson } from "../../report/terminal.ts";

export const EXIT = { fine: 0, failed: 1, incomplete: 2, interrupted: 130 } as const;
export type ExitCode = (typeof EXIT)[keyof typeof EXIT];

/** What every command's handler gets. The project already has the flags that are settings. */
export type CliContext = { project: Project; signal: AbortSignal };

export function print(text: string): void {
  process.stdout.write(`${inert(text)}\n`);
}

/** Progress and warnings, kept off standard output so that `--json` stays parseable. */
export function tell(text: string): void {
  process.stderr.write(`${inert(text)}\n`);
}

export function printJson(value: unknown): void {
  process.stdout.write(`${inertJson(value)}\n`);
}
