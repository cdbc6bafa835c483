import type { ProjectPath } from "../domain/ids.ts";
import { anyOf } from "../domain/patterns.ts";
import type { SourceTree } from "../domain/source.ts";
import { git, records } from "../system/git.ts";

const AGENT_FILE = anyOf(
  [
    /(^|\/)(AGENTS?|CLAUDE|GEMINI)(\.\w+)?\.md$/,
    /(^|\/)(SKILL\.md|copilot-instructions\.md|\.mcp\.json|\.\w+rules)$/,
    /(^|\/)\.(pi|agents|claude|codex|cursor|gemini|windsurf)\//,
    /(^|\/)\.github\/(instructions|prompts|agents)\//,
  ],
  "i",
);
const KEY_FILE =
  /(^|\/)(\.env(\.[^/]*)?|\.npmrc|\.netrc|\.pypirc|id_(rsa|ecdsa|ed25519))$|\.(pem|key)$/i;

/** All that may reach a model: tracked files and the test files under audit, less agent and key files. */
export function readableTree(
  root: string,
  tree: SourceTree,
  audited: ReadonlySet<ProjectPath>,
): SourceTree {
  const untracked = new Set(
    records(git(root, ["ls-files", "-z", "--others", "--exclude-standard"])),
  );
  const readable = new Set(
    tree.paths.filter(
      (path) =>
        audited.has(path) || !(untracked.has(path) || AGENT_FILE.test(path) || KEY_FILE.test(path)),
    ),
  );
  return {
    paths: [...readable],
    has: (path) => readable.has(path),
    read: (path) => (readable.has(path) ? tree.read(path) : undefined),
  };
}
