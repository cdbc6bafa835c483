import type { TestId } from "../../domain/ids.ts";
import type { Conversation } from "../../github/conversation.ts";
import type { Proposal, Scope } from "../../github/markers.ts";
import type { Asker } from "../../github/review-post.ts";
import type { Session } from "../session.ts";

/** The comment that holds a command. `at` is when it was written, in seconds since 1970. */
export type CommandComment = Asker & { login: string; at: number };

export type CommandContext = {
  session: Session;
  conversation: Conversation;
  comment: CommandComment;
  /** The words after the command's name, in lower case. */
  operands: string[];
};

export type Answer = {
  /** Markdown. */
  text: string;
  kept?: TestId[];
  applied?: { commit: string; proposals: { scope: Scope; proposal: Proposal }[] };
};

export type Command = {
  /** Each form of the command, with what it does. */
  usage: Record<string, string>;
  writersOnly: boolean;
  run(context: CommandContext): Promise<Answer>;
};

export const COMMANDS = new Map<string, () => Promise<{ command: Command }>>([
  ["apply", () => import("./apply.ts")],
  ["keep", () => import("./keep.ts")],
  ["help", () => import("./help.ts")],
]);
