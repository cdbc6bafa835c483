import { anchorProblem, filesOf, writeBlob, writeCommit, writeTree } from "./diffs.js";
import { ACTIONS_BOT, need, REPOSITORY, Refused } from "./store.js";

const scopeOf = (issue) => (issue.branch ? "pull-requests" : "issues");
const byId = (id) => (post) => post.id === Number(id);
const urlOf = ({ number }) => `http://github.localhost/${REPOSITORY}/issues/${number}`;

/**
 * Each handler gets `{ store, token, path, query, body }` and gives `[status, data]`. An array of
 * data is paginated. scripts/extract-openapi.js takes these operations from GitHub's description.
 */
export const OPERATIONS = {
  "repos/get-collaborator-permission-level": ({ store, path }) => {
    if (!store.rights[path.username]) throw new Refused(404, `${path.username} is not a user`);
    return [200, { permission: store.rights[path.username] }];
  },
  "repos/compare-commits-with-basehead": ({ store, token, path }) => {
    need(token, "contents", "read");
    const [branch, head] = path.basehead.split("...");
    const sha = store.tip(`refs/heads/${branch}`);
    const mergeBase = store.git(["merge-base", sha, head]);
    return [200, { base_commit: { sha }, merge_base_commit: { sha: mergeBase } }];
  },

  "pulls/list": ({ store, token, query }) => {
    need(token, "pull-requests", "read");
    const pulls = store.issues.filter((issue) => issue.branch && issue.state === query.state);
    const described = pulls.map((pull) => describePull(store, pull));
    return [200, described.filter(({ head }) => head.label === query.head)];
  },
  "pulls/list-files": ({ store, token, path }) => {
    need(token, "pull-requests", "read");
    return [200, filesOf(store, store.issue(path.pull_number))];
  },
  "pulls/create": ({ store, token, body: { title, body, head, base } }) => {
    need(token, "pull-requests", "write");
    if (!store.mayCreatePulls && token.login === ACTIONS_BOT) {
      throw new Refused(403, "GitHub Actions is not permitted to create or approve pull requests.");
    }
    if (store.issues.some(({ branch, state }) => branch === head && state === "open")) {
      throw invalid({ code: "custom", message: `A pull request already exists for ${head}.` });
    }
    const pull = store.addIssue(token.login, body, { title, branch: head, base });
    return [201, describePull(store, pull)];
  },
  "pulls/update": ({ store, token, path, body }) => [
    200,
    updateIssue(store, token, store.issue(path.pull_number), body),
  ],
  "pulls/create-review": ({ store, token, path, body }) => {
    need(token, "pull-requests", "write");
    const pull = store.issue(path.pull_number);
    const files = filesOf(store, pull, body.commit_id);
    const problems = body.comments.flatMap((comment) => anchorProblem(files, comment) ?? []);
    const errors = problems.map((problem) => `Pull request review thread ${problem}`);
    if (store.reviews.some(({ pending, author }) => pending && author === token.login)) {
      errors.push("User can only have one pending review per pull request");
    }
    if (errors.length > 0) throw new Refused(422, "Unprocessable Entity", { errors });
    const review = store.post(token.login, body.body, {
      number: pull.number,
      pending: !body.event,
    });
    const threads = body.comments.map((one) => newThread(store, token, pull, { ...body, ...one }));
    store.reviews.push(review);
    if (!review.pending) store.threads.push(...threads);
    return [200, { id: review.id }];
  },
  "pulls/create-review-comment": ({ store, token, path, body }) => {
    need(token, "pull-requests", "write");
    const pull = store.issue(path.pull_number);
    const problem = anchorProblem(filesOf(store, pull, body.commit_id), body);
    if (problem) {
      const field = `pull_request_review_thread.${problem.split(" ")[0]}`;
      throw invalid({
        resource: "PullRequestReviewComment",
        code: "custom",
        field,
        message: problem,
      });
    }
    store.threads.push(newThread(store, token, pull, body));
    return [201, { id: store.threads.at(-1).id }];
  },
  "pulls/create-reply-for-review-comment": ({ store, token, path, body }) => {
    need(token, "pull-requests", "write");
    const reply = store.post(token.login, body.body);
    store.find(store.threads, byId(path.comment_id)).replies.push(reply);
    return [201, { id: reply.id }];
  },
  "pulls/update-review-comment": ({ store, token, path, body }) => {
    need(token, "pull-requests", "write");
    store.edit(store.find(store.threads, byId(path.comment_id)), token.login, body.body);
    return [200, {}];
  },
  "pulls/delete-review-comment": ({ store, token, path }) => {
    need(token, "pull-requests", "write");
    const thread = store.find(store.threads, byId(path.comment_id));
    store.threads.splice(store.threads.indexOf(thread), 1);
    return [204];
  },

  "issues/list-for-repo": ({ store, token, query }) => {
    need(token, "issues", "read");
    const issues = store.issues
      .filter(({ author }) => author === query.creator)
      .filter(({ state }) => [state, "all"].includes(query.state ?? "open"));
    return [200, issues.toReversed().map(describeIssue)];
  },
  "issues/create": ({ store, token, body: { title, body } }) => {
    need(token, "issues", "write");
    return [201, describeIssue(store.addIssue(token.login, body, { title }))];
  },
  "issues/update": ({ store, token, path, body }) => [
    200,
    updateIssue(store, token, store.issue(path.issue_number), body),
  ],
  "issues/create-comment": ({ store, token, path, body }) => {
    const issue = store.issue(path.issue_number);
    need(token, scopeOf(issue), "write");
    store.comments.push(store.post(token.login, body.body, { number: issue.number }));
    return [201, { id: store.comments.at(-1).id }];
  },
  "issues/update-comment": ({ store, token, path, body }) => {
    const comment = store.find(store.comments, byId(path.comment_id));
    need(token, scopeOf(store.issue(comment.number)), "write");
    store.edit(comment, token.login, body.body);
    return [200, {}];
  },
  "reactions/create-for-issue-comment": (request) => addReaction(request, request.store.comments),
  "reactions/create-for-pull-request-review-comment": (request) =>
    addReaction(
      request,
      request.store.threads.flatMap((thread) => [thread, ...thread.replies]),
    ),

  "git/get-ref": ({ store, token, path }) => {
    need(token, "contents", "read");
    const sha = store.tip(`refs/${path.ref}`);
    if (!sha) throw new Refused(404, "Not Found");
    return [200, { object: { sha } }];
  },
  "git/create-blob": creates(({ store, body }) => writeBlob(store, body.content)),
  "git/create-tree": creates(({ store, body }) => writeTree(store, body.base_tree, body.tree)),
  "git/create-commit": creates(({ store, token, body }) => writeCommit(store, token.login, body)),
  "git/create-ref": creates(({ store, body }) => {
    if (store.tip(body.ref)) throw new Refused(422, "Reference already exists");
    store.git(["update-ref", body.ref, body.sha]);
  }),
  "git/update-ref": ({ store, token, path, body }) => {
    need(token, "contents", "write");
    if (store.protectedBranches.has(path.ref.replace("heads/", ""))) {
      throw new Refused(422, "Repository rule violations found");
    }
    if (!body.force && store.git(["rev-list", `${body.sha}..refs/${path.ref}`])) {
      throw new Refused(422, "Update is not a fast forward");
    }
    store.git(["update-ref", `refs/${path.ref}`, body.sha]);
    return [200, { object: { sha: body.sha } }];
  },
};

export function describePull(store, pull) {
  const repository = pull.fork ? "outsider/shop" : REPOSITORY;
  return {
    number: pull.number,
    html_url: urlOf(pull),
    head: {
      sha: store.headOf(pull),
      ref: pull.branch,
      label: `${repository.split("/")[0]}:${pull.branch}`,
      repo: { full_name: repository },
    },
    base: { ref: pull.base, sha: pull.staleBase, repo: { full_name: REPOSITORY } },
  };
}

function describeIssue(issue) {
  const { number, state, body, branch } = issue;
  return { number, state, body, html_url: urlOf(issue), pull_request: branch && {} };
}

function updateIssue(store, token, issue, { title = issue.title, body, state }) {
  need(token, scopeOf(issue), "write");
  if (body !== undefined) store.edit(issue, token.login, body);
  if (state === "closed") store.close(issue);
  return describeIssue(Object.assign(issue, { title, state: state ?? issue.state }));
}

function newThread(store, token, { number }, { body, commit_id, path, line, start_line }) {
  const position = { commit: commit_id, path, line, start: start_line };
  return store.post(token.login, body, { number, ...position, resolved: false, replies: [] });
}

function addReaction({ store, token, path, body: { content } }, posts) {
  need(token, "pull-requests", "write");
  const { reactions } = store.find(posts, byId(path.comment_id));
  if (reactions.some((one) => one.login === token.login && one.content === content))
    return [200, {}];
  reactions.push({ login: token.login, content });
  return [201, {}];
}

function creates(write) {
  return (request) => {
    need(request.token, "contents", "write");
    return [201, { sha: write(request) }];
  };
}

function invalid(error) {
  return new Refused(422, "Validation Failed", { errors: [error] });
}
