import type { AuditEvent } from "../../domain/audit-progress.ts";
import { tell } from "./context.ts";

export type LiveView = { onEvent(event: AuditEvent): void; close(): void };

export function createLiveView(): LiveView {
  return {
    onEvent(event) {
      if (event.kind === "notice") tell(event.text);
    },
    close() {},
  };
}
