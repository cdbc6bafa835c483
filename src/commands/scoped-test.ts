import { existsSync, statSync } from "node:fs";
import { isAbsolute, join, posix } from "node:path";
import { UserError } from "../domain/errors.ts";
import { counted } from "../domain/figures.ts";
import { type NodeId, type ProjectPath, pathOf } from "../domain/ids.ts";
import { renderTestText } from "../report/test-text.ts";
import { filesUnder, type ScopedSuite } from "./scoped-suite.ts";
import { runTests } from "./test.ts";

export type ScopedRequest = {
  files?: ProjectPath[];
  tests?: NodeId[];
  base?: string;
  all?: boolean;
  args?: string[];
  /** What the agent has edited, whether or not git sees it. */
  edited: ProjectPath[];
};

const NO_CAUSE = "That alone is no cause to write a test.";

/** A coding agent's check of its work. Models send `[]` and `""` for what they mean to leave out. */
export async function runScopedTests(
  suite: ScopedSuite,
  request: ScopedRequest,
  signal: AbortSignal,
): Promise<{ text: string; passed: boolean }> {
  const { project, unplaced } = suite;
  const tests = (request.tests ?? []).flatMap((target) => membersOf(suite, target));
  const affectsNoTest = [...project.settings.affectsNoTest, ...suite.excluded];
  const isInRepository = (path: ProjectPath) =>
    !isAbsolute(path) && !posix.join(project.prefix, path).startsWith("../");

  const report = await runTests(
    { ...project, settings: { ...project.settings, affectsNoTest } },
    {
      tests,
      changed: request.files?.length ? request.files : undefined,
      alsoChanged: request.edited.filter(isInRepository),
      base: request.base || undefined,
      all: request.all,
      args: [...(tests.length > 0 ? [] : suite.searchPaths), ...(request.args ?? [])],
      within: suite.admits,
      signal,
    },
  );

  const passed = report.run.verdict === "passed";
  const notes = [
    passed && report.run.results.length === 0 && NO_CAUSE,
    tests.length === 0 &&
      unplaced.length > 0 &&
      `Left out ${counted(unplaced.length, "file")} outside testDirs.`,
  ];
  return { text: [renderTestText(report), ...notes.filter(Boolean)].join(" "), passed };
}

function membersOf({ project, files, admits }: ScopedSuite, target: NodeId): NodeId[] {
  const path = pathOf(target);
  const place = join(project.root, path);
  if (!existsSync(place)) throw new UserError(`${path} does not exist.`);
  const isFolder = statSync(place).isDirectory();
  const members = isFolder ? filesUnder(path, files) : [target].filter(() => admits(path));
  if (members.length > 0) return members;
  throw new UserError(
    `${path} is not part of the suite, so nothing was run. The "testDirs" setting names the suite's folders.`,
  );
}
