import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";
import type { ScopedRequest } from "../../commands/scoped-test.ts";
import { pathOf } from "../../domain/ids.ts";
import { editedFiles } from "./edit-hooks.ts";
import { needSuite, projectPath } from "./suite.ts";

const strings = (description: string) => ({
  type: "array",
  items: { type: "string" },
  description,
});

const PARAMETERS = {
  type: "object",
  properties: {
    files: strings("Treat exactly these files as the change."),
    tests: strings("Test files or node ids to run, in place of any selection."),
    base: { type: "string", description: "A git ref to compare with, such as main or HEAD~3." },
    all: { type: "boolean", description: "Run the whole suite. Only when the user asks for it." },
    args: strings('More pytest flags, such as ["-x"].'),
  },
};

export function registerRunTests(pi: ExtensionAPI): void {
  // pytest runs in a process group of its own, which would outlive pi.
  const running = new Set<{ stop: AbortController; done: Promise<unknown> }>();
  pi.on("session_shutdown", async () => {
    for (const { stop } of running) stop.abort();
    await Promise.allSettled([...running].map(({ done }) => done));
  });

  pi.registerTool({
    name: "run_tests",
    label: "Run tests",
    description:
      "Run the pytest tests that the git changes and your edits can affect. Needs no arguments. Returns one line if they pass, and a digest of the failures if not.",
    promptSnippet: "Run the pytest tests that your changes affect",
    parameters: PARAMETERS,
    // Beside an edit in the same turn, it would otherwise test the code as it was before.
    executionMode: "sequential",
    async execute(_id, given: Omit<ScopedRequest, "edited">, signal, _onUpdate, context) {
      const suite = await needSuite(context.cwd);
      const inProject = (path: string) => projectPath(suite, context.cwd, path);
      const request = {
        ...given,
        files: given.files?.map(inProject),
        tests: given.tests?.map((id) => inProject(pathOf(id)) + id.slice(pathOf(id).length)),
        edited: editedFiles(context).map(inProject),
      };
      const { runScopedTests } = await import("../../commands/scoped-test.ts");
      const stop = new AbortController();
      const either = AbortSignal.any(signal ? [signal, stop.signal] : [stop.signal]);
      const run = { stop, done: runScopedTests(suite, request, either) };
      running.add(run);
      const { text, passed } = await run.done.finally(() => running.delete(run));
      return { content: [{ type: "text", text }], details: undefined, isError: !passed };
    },
  });
}
