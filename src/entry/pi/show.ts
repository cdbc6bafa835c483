import type { ExtensionContext } from "@earendil-works/pi-coding-agent";

/** Tells the user, not the model. In print and JSON mode pi has no screen and drops notices. */
export function show(context: ExtensionContext, text: string, level: "info" | "warning"): void {
  if (context.hasUI) context.ui.notify(text, level);
  else process.stderr.write(`${text}\n`);
}
