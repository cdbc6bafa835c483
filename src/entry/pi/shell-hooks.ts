import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";
import type { ScopedSuite } from "../../commands/scoped-suite.ts";
import type { PytestCall } from "../../shell/pytest-calls.ts";
import { absolutePath, suiteIfUsable } from "./suite.ts";

const BLOCKED =
  "Blocked: this runs the whole pytest suite. Call run_tests instead, which runs the tests that your changes affect. If the user asked for the whole suite, call run_tests with all: true. Naming test files or node ids in bash is fine.";

/** Blocks whole-suite runs through bash, and trims the output of the other runs. */
export function watchShell(pi: ExtensionAPI, runner: readonly string[] | undefined): void {
  const names = ["pytest", "py.test", ...(runner?.slice(-1) ?? [])];
  const running = new Map<string, PytestCall[]>();

  pi.on("tool_call", async ({ toolName, toolCallId, input }, { cwd }) => {
    const script = toolName === "bash" ? String(input.command) : "";
    const suite = names.some((name) => script.includes(name)) && (await suiteIfUsable(cwd));
    if (!suite) return undefined;
    const { findPytestCalls } = await import("../../shell/pytest-calls.ts");
    const start = { cwd: absolutePath(cwd, "."), variables: { ...process.env } };
    const calls = findPytestCalls(script, start, runner);
    if (calls.length === 0) return undefined;
    if (await isForbidden(calls, suite)) return { block: true, reason: BLOCKED };
    running.set(toolCallId, calls);
    return undefined;
  });

  pi.on("tool_result", async ({ toolCallId, content, structuredContent }) => {
    const calls = running.get(toolCallId);
    if (!calls) return undefined;
    running.delete(toolCallId);
    const { filterPytestOutput } = await import("../../shell/output-filter.ts");
    return {
      content: content.map((part) =>
        part.type === "text" ? { ...part, text: filterPytestOutput(part.text, calls) } : part,
      ),
      structuredContent,
    };
  });
}

async function isForbidden(calls: PytestCall[], { project, files }: ScopedSuite): Promise<boolean> {
  const { runsWholeSuite } = await import("../../shell/whole-suite.ts");
  const isLifted = ({ variables }: PytestCall) =>
    /^(?:1|true|yes|on)$/i.test(variables[project.settings.allowFullEnv] ?? "");
  return calls.some(
    (call) => !isLifted(call) && runsWholeSuite(call, { root: project.root, files }),
  );
}
