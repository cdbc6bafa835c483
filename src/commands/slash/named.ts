import { codeSpan } from "../../domain/markdown.ts";
import type { Standing } from "../../github/memory.ts";
import type { CommandContext } from "./index.ts";

const MAX_IDS = 100;

/** The proposals that a command names: by id, or by being a reply in their thread. */
export function namedProposals(
  { comment, operands }: CommandContext,
  standing: readonly Standing[],
): { named: Standing[]; refusals: string[] } {
  if (operands.length === 0) {
    const named = standing.filter(({ post }) => post.id === comment.threadRoot);
    return { named, refusals: named.length > 0 ? [] : ["This thread holds no open proposal."] };
  }
  const ids = [...new Set(operands)].slice(0, MAX_IDS);
  const has = ({ proposal }: Standing, id: string) =>
    proposal.findings.some((finding) => finding.id === id);
  return {
    named: standing.filter((one) => ids.some((id) => has(one, id))),
    refusals: ids
      .filter((id) => !standing.some((one) => has(one, id)))
      .map(
        (id) =>
          `${codeSpan(id.slice(0, 40))} is not an open proposal in a comment that tests-diet wrote.`,
      ),
  };
}

export function bulleted(title: string, lines: readonly string[]): string | undefined {
  if (lines.length === 0) return undefined;
  const more = lines.length > MAX_IDS ? [`${lines.length - MAX_IDS} more`] : [];
  const items = [...new Set(lines.slice(0, MAX_IDS)), ...more].map((line) => `- ${line}`);
  return `${title}\n\n${items.join("\n")}`;
}
