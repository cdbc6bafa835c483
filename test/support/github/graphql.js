import { schema as published } from "@octokit/graphql-schema";
import { buildClientSchema, execute, parse, validate } from "graphql";
import { positionOf, writeBlob, writeCommit, writeTree } from "./diffs.js";
import { need, REPOSITORY, Refused } from "./store.js";

const schema = buildClientSchema(published.json, { assumeValid: true });
const REACTIONS = { THUMBS_DOWN: "-1" };

/** Runs the request against GitHub's published schema. Throws if it does not conform. */
export async function answerGraphql(store, token, { query, variables }) {
  const document = parse(query);
  const [invalid] = validate(schema, document);
  if (invalid) throw invalid;
  const rootValue = rootOf(store, token);
  const { data, errors } = await execute({
    schema,
    document,
    rootValue,
    variableValues: variables,
  });
  const unexpected = errors?.find(({ originalError }) => !(originalError instanceof Refused));
  if (unexpected) throw unexpected;
  return {
    data,
    errors: errors?.map(({ message, originalError }) => ({ type: originalError.type, message })),
  };
}

function rootOf(store, token) {
  // GraphQL gives a bot's login without its suffix, except for the viewer.
  const actor = (login) =>
    login && {
      __typename: login.endsWith("[bot]") ? "Bot" : "User",
      login: login.replace("[bot]", ""),
    };
  const authored = (post) => ({
    fullDatabaseId: String(post.id),
    url: `http://github.localhost/${REPOSITORY}/pull/${post.number}`,
    body: post.body,
    viewerDidAuthor: post.author === token.login,
    author: actor(post.author),
    editor: actor(post.editor),
    reactions: (page) => {
      const given = post.reactions.filter(({ content }) => content === REACTIONS[page.content]);
      return connection(given, page, ({ login }) => ({ user: { login } }));
    },
  });
  const threadOf = (thread) => {
    const position = positionOf(store, thread);
    return {
      id: `thread-${thread.id}`,
      isResolved: thread.resolved,
      isOutdated: !position,
      line: position?.line,
      startLine: thread.start && position?.start,
      comments: (page) => connection([thread, ...thread.replies], page, authored),
    };
  };
  const pullOf = (pull) => {
    need(token, "pull-requests", "read");
    const own = ({ number }) => number === pull.number;
    return {
      ...authored(pull),
      number: pull.number,
      state: pull.merged ? "MERGED" : pull.state.toUpperCase(),
      headRefOid: store.headOf(pull),
      headRefName: pull.branch,
      baseRefName: pull.base,
      isCrossRepository: Boolean(pull.fork),
      comments: (page) => connection(store.comments.filter(own), page, authored),
      reviewThreads: (page) => connection(store.threads.filter(own), page, threadOf),
    };
  };

  return {
    viewer: { login: token.login },
    repository: {
      pullRequest: ({ number }) => pullOf(store.issue(number)),
      pullRequests: ({ headRefName, ...page }) => {
        need(token, "pull-requests", "read");
        const pulls = store.issues.filter(({ branch }) => branch === headRefName);
        return connection(pulls, page, pullOf);
      },
    },
    search({ query, ...page }) {
      need(token, "pull-requests", "read");
      const [, phrase] = new RegExp(`^repo:${REPOSITORY} is:pr .*"(.+)"`).exec(query);
      const mentions = ({ body }) => body.replace(/<!--.*?-->/, "").includes(phrase);
      const commented = new Set(store.comments.filter(mentions).map(({ number }) => number));
      const found = store.issues.filter(
        (issue) => issue.branch && (mentions(issue) || commented.has(issue.number)),
      );
      return connection(found, page, (pull) => ({ __typename: "PullRequest", ...pullOf(pull) }));
    },
    resolveReviewThread({ input }) {
      need(token, "pull-requests", "write");
      need(token, "contents", "write");
      const thread = store.find(store.threads, ({ id }) => `thread-${id}` === input.threadId);
      return { thread: threadOf(Object.assign(thread, { resolved: true })) };
    },
    createCommitOnBranch: ({ input }) => ({ commit: { oid: commitOnBranch(store, token, input) } }),
  };
}

function commitOnBranch(store, token, { branch, expectedHeadOid, message, fileChanges }) {
  need(token, "contents", "write");
  const ref = `refs/heads/${branch.branchName}`;
  const refuse = (type, text) => new Refused(200, text, { type });
  if (store.protectedBranches.has(branch.branchName)) {
    throw refuse(
      "BRANCH_PROTECTION_RULE_VIOLATION",
      "Changes must be made through a pull request.",
    );
  }
  if (store.tip(ref) !== expectedHeadOid) {
    throw refuse("STALE_DATA", `Expected branch to point to "${expectedHeadOid}" but it did not.`);
  }
  // Whether an executable stays one is not documented, so here it does not.
  const tree = writeTree(store, expectedHeadOid, [
    ...fileChanges.additions.map(({ path, contents }) => ({
      path,
      mode: "100644",
      sha: writeBlob(store, contents),
    })),
    ...fileChanges.deletions,
  ]);
  const text = `${message.headline}\n\n${message.body}`;
  const oid = writeCommit(store, token.login, { tree, parents: [expectedHeadOid], message: text });
  store.git(["update-ref", ref, oid]);
  return oid;
}

function connection(records, { first, last, after }, describe) {
  if (!((first ?? last) <= 100)) throw new Error("A connection needs `first` or `last`, up to 100");
  const start = last ? Math.max(0, records.length - last) : Number(after ?? 0);
  const page = records.slice(start, start + (first ?? last));
  const end = start + page.length;
  return {
    totalCount: records.length,
    nodes: page.map(describe),
    pageInfo: { hasNextPage: end < records.length, endCursor: page.length ? String(end) : null },
  };
}
