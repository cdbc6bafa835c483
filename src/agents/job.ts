import type { Project } from "../config/project.ts";
import type { Finding } from "../domain/finding.ts";
import type { TestId } from "../domain/ids.ts";
import type { SourceTree } from "../domain/source.ts";
import type { TestFile } from "../domain/suite.ts";
import { contentHash } from "../system/hash.ts";
import { type Group, planGroups, type Sizing } from "./groups.ts";
import { type ChatModel, nameOf } from "./models/choose-model.ts";
import { loadProgress } from "./progress.ts";
import { readableTree } from "./readable-tree.ts";
import { systemPromptOf } from "./system-prompt.ts";
import { VERDICT_TOKENS } from "./tokens.ts";
import { createLedger, type Ledger } from "./verdicts/ledger.ts";
import { reuseVerdicts } from "./verdicts/reuse.ts";
import { loadVerdicts } from "./verdicts/store.ts";

export type JobRequest = {
  tree: SourceTree;
  /** The whole suite. */
  files: readonly TestFile[];
  targets: readonly TestId[];
  contextHashes: ReadonlyMap<TestId, string>;
  ruleFindings: readonly Finding[];
  /** At most this many groups. */
  limit?: number;
  fresh?: boolean;
  replan?: boolean;
};

/** What is left for the agents once the stored verdicts have been entered in the ledger. */
export type Job = {
  /** The files and tests that may reach a model. */
  tree: SourceTree;
  suite: readonly TestFile[];
  /** Each file under audit, with only its targets as `cases`. */
  audited: readonly TestFile[];
  ruleFindings: readonly Finding[];
  systemPrompt: string;
  rubric: string;
  sizing: Sizing;
  ledger: Ledger;
  groups: readonly Group[];
  beyondLimit: readonly Group[];
};

/** The code under test, the answer and further turns must fit in the context too. */
const CONTEXT_SHARE_FOR_TESTS = 0.25;
const OUTPUT_SHARE_FOR_VERDICTS = 0.6;

/** Without a model, as in a plan, the verdicts of any model count. */
export function prepareJob(project: Project, request: JobRequest, model?: ChatModel): Job {
  const targets = new Set(request.targets);
  const audited = request.files.flatMap((file) => {
    const cases = [...new Map(file.cases.map((test) => [test.id, test])).values()];
    const tests = cases.filter(({ id }) => targets.has(id));
    return tests.length > 0 ? [{ file, tests }] : [];
  });
  const tree = readableTree(project.root, request.tree, new Set(audited.map((a) => a.file.path)));
  const suite = request.files.filter(({ path }) => tree.has(path));
  const systemPrompt = systemPromptOf(project);
  const rubric = contentHash(systemPrompt);

  const ledger = createLedger(suite, request.contextHashes, request.ruleFindings);
  for (const { file } of request.fresh ? [] : audited) {
    const stored = loadVerdicts(project.stateDir, file.path).filter(
      (entry) => entry.rubric === rubric && (!model || entry.model === nameOf(model)),
    );
    reuseVerdicts(stored, targets, ledger);
  }

  const sizing = sizingFor(project, model);
  const last = request.replan || request.fresh ? undefined : loadProgress(project.stateDir);
  const resumes = last && last.state !== "done" && last.sizing === JSON.stringify(sizing);
  const groups = planGroups(
    audited.map(({ file, tests }) => ({
      file,
      tests: tests.filter(({ id }) => !ledger.verdicts.has(id)),
    })),
    sizing,
    resumes ? last.groups.flatMap(({ state, paths }) => (state === "done" ? [] : [paths])) : [],
  );
  const limit = request.limit ?? groups.length;
  return {
    tree,
    suite,
    systemPrompt,
    rubric,
    sizing,
    ledger,
    audited: audited.map(({ file, tests }) => ({ ...file, cases: tests })),
    ruleFindings: request.ruleFindings,
    groups: groups.slice(0, limit),
    beyondLimit: groups.slice(limit),
  };
}

function sizingFor({ settings }: Project, model?: ChatModel): Sizing {
  const { budget, minGroup, tolerance } = settings;
  const { contextWindow = Number.POSITIVE_INFINITY, maxTokens = 64_000 } = model ?? {};
  return {
    budget: Math.min(budget, Math.floor(contextWindow * CONTEXT_SHARE_FOR_TESTS)),
    minGroup,
    tolerance,
    maxTests: Math.ceil((maxTokens * OUTPUT_SHARE_FOR_VERDICTS) / VERDICT_TOKENS),
  };
}
