import type { AuditEvent, AuditProgress } from "../../domain/audit-progress.ts";
import { groupLine, progressHeadline, progressTable } from "../../report/progress-text.ts";
import { printable } from "../../report/terminal.ts";

type LiveView = { onEvent(event: AuditEvent): void; close(): void };

/** Some terminals copy the screen into their history whenever it is erased from the top. */
const SPARE_ROWS = 3;
const WRAPPING_OFF = "\x1b[?7l";
const WRAPPING_ON = "\x1b[?7h";
const eraseLastLines = (count: number): string => (count > 0 ? `\x1b[${count}F\x1b[J` : "");

/** On a terminal, a table of the agents that is redrawn in place. When piped, a line for each group. */
export function createLiveView(output: NodeJS.WriteStream = process.stderr): LiveView {
  const inPlace = output.isTTY && process.env.TERM !== "dumb";
  const logged = new Set<number>();
  let latest: AuditProgress | undefined;
  let linesDrawn = 0;

  const write = (lines: readonly string[]): void => {
    output.write(eraseLastLines(linesDrawn) + lines.map((line) => `${line}\n`).join(""));
    linesDrawn = 0;
  };
  const draw = (progress: AuditProgress): void => {
    const lines = progressTable(progress, {
      columns: output.columns || 80,
      rows: (output.rows || 24) - SPARE_ROWS,
    });
    // A wide character could wrap a line, and the next erasure would fall short.
    write([`${WRAPPING_OFF}${lines.join("\n")}${WRAPPING_ON}`]);
    linesDrawn = lines.length;
  };
  const log = ({ groups }: AuditProgress): void => {
    for (const [index, group] of groups.entries()) {
      // A group that never got to ask would only repeat why the pool stopped.
      const ended = group.state !== "running" && group.usage.requests > 0;
      if (ended && !logged.has(index)) write([groupLine(group)]);
      if (ended) logged.add(index);
    }
  };
  const close = (): void => {
    if (latest) write([printable(progressHeadline(latest))]);
    latest = undefined;
  };

  return {
    onEvent(event) {
      if (event.kind === "notice") write([printable(event.text)]);
      else latest = event.progress;
      if (!latest) return;
      if (inPlace) draw(latest);
      else log(latest);
      if (latest.state !== "running") close();
    },
    close,
  };
}
