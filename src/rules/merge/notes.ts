import { docstringOf } from "../../languages/python/codebase/definitions.ts";
import { commentsAbove } from "../../languages/python/extent.ts";
import { type Comment, commentsWithin } from "../facts/comments.ts";
import type { PythonTest } from "../suite.ts";
import type { Members } from "./table.ts";

/** Where the members' comments and docstrings go: what all of them say stays, the rest goes with its row. */
export type Notes = {
  /** For each member, whole comment lines. */
  ofRows: string[][];
  /** The first member's comments that leave the body. */
  moved: Comment[];
  keepsDocstring: boolean;
};

const PRAGMA = /#\s*(noqa|type:|pragma|pylint:|pyright:|fmt:|nosec)/;

export function notesOf(members: Members): Notes {
  const [first] = members;
  const inBody = (test: PythonTest) =>
    commentsWithin(test.definition).filter(({ start }) => start < test.definition.node.end);
  const texts = members.map((test) => new Set(inBody(test).map(({ text }) => text)));
  const stays = ({ text }: Comment) => texts.every((each) => each.has(text));
  const keepsDocstring =
    new Set(members.map(({ definition }) => docstringOf(definition.node))).size === 1;
  return {
    ofRows: members.map(({ definition }) => [
      ...commentsAbove(definition.scope.module, definition.node).map(({ text }) => text.trim()),
      ...(keepsDocstring ? [] : asComments(docstringOf(definition.node))),
      ...commentsWithin(definition).flatMap((comment) => (stays(comment) ? [] : comment.text)),
    ]),
    moved: commentsWithin(first.definition).filter((comment) => !stays(comment)),
    keepsDocstring,
  };
}

/** A comment that steers a tool must stay on its line, so all members need the same. */
export function pragmasOf({ definition }: PythonTest): string {
  return commentsWithin(definition)
    .flatMap(({ text }) => (PRAGMA.test(text) ? text : []))
    .join();
}

function asComments(docstring = ""): string[] {
  return docstring.split(/[\r\n]/).flatMap((line) => (line.trim() ? `# ${line.trim()}` : []));
}
