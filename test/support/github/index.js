import { CHECKOUT } from "../paths.js";
import { createRepo } from "../repo.js";
import { positionOf } from "./diffs.js";
import { describePull } from "./rest.js";
import { createResults } from "./results.js";
import { runJob } from "./runner.js";
import { startServer } from "./server.js";
import { createStore, REPOSITORY } from "./store.js";

export { Refused } from "./store.js";

const NO_COMMIT = "0".repeat(40);
const MAIN = "refs/heads/main";

/**
 * A GitHub stand-in whose repository has `files` on `main`. Its methods do what people do, and give
 * the event that this causes; `run(event, inputs)` runs the Action for it. Of `t`, only
 * `onTestFinished` is needed.
 */
export async function startGitHub(t, files, { actionFolder = CHECKOUT } = {}) {
  const repo = createRepo(t, files);
  const store = createStore(repo.scratch, repo.env);
  const results = createResults();
  const server = await startServer(store, results);
  t.onTestFinished(() => server.close());
  if (files) repo.git("push", store.bare, "main");

  const repository = {
    full_name: REPOSITORY,
    default_branch: "main",
    clone_url: `${server.url}/${REPOSITORY}.git`,
  };
  let runs = 0;
  const event = (name, payload = {}, fields = {}) => ({
    name,
    payload: { repository, ...payload },
    runId: ++runs,
    ref: MAIN,
    sha: store.tip(MAIN),
    actor: "writer",
    ...fields,
  });

  function commitTo(ref, changes, from = ref) {
    repo.git("fetch", store.bare, from);
    repo.git("checkout", "--force", "--detach", "FETCH_HEAD");
    const sha = repo.commit((typeof changes === "function" ? changes(repo) : changes) ?? {});
    repo.git("push", "--force", store.bare, `${sha}:${ref}`);
    return sha;
  }

  function mergeOf(base, head) {
    const tree = store.git(["merge-tree", "--write-tree", base, head]);
    return store.git(["commit-tree", tree, "-p", base, "-p", head, "-m", "Merge"]);
  }

  function pullRequest(pull) {
    const own = ({ number }) => number === pull.number;
    const described = () => describePull(store, pull);
    const mergeRef = `refs/pull/${pull.number}/merge`;
    const commented = (name, comment, payload) =>
      event(name, {
        action: "created",
        ...payload,
        comment: {
          id: comment.id,
          body: comment.body,
          created_at: comment.created,
          in_reply_to_id: comment.thread,
          user: { login: comment.author, type: comment.author.endsWith("[bot]") ? "Bot" : "User" },
        },
      });
    return {
      record: pull,
      head: () => store.headOf(pull),
      read: (path) => store.raw(["show", `${store.headOf(pull)}:${path}`]).toString(),
      threads: () => store.threads.filter(own),
      reviews: () => store.reviews.filter(own),
      comments: () => store.comments.filter(own),
      event(name = "pull_request") {
        const sha = mergeOf(store.tip(`refs/heads/${pull.base}`), store.headOf(pull));
        store.git(["update-ref", mergeRef, sha]);
        const fields = { ref: mergeRef, sha, readOnly: pull.fork, actor: pull.author };
        const place = name === "pull_request" ? fields : { actor: pull.author };
        return event(name, { pull_request: described() }, place);
      },
      /** The end of a run on this pull request. For a fork, GitHub names no pull request in it. */
      workflowRun() {
        const { sha, ref, repo: from } = described().head;
        const finished = { head_sha: sha, head_branch: ref, head_repository: from };
        const payload = { workflow_run: { event: "pull_request", pull_requests: [], ...finished } };
        return event("workflow_run", payload, { actor: pull.author });
      },
      /** `changes` are files, or a function that edits the checkout. */
      push(changes) {
        commitTo(store.refOf(pull), changes);
        return this.event();
      },
      comment(author, body) {
        store.comments.push(store.post(author, body, { number: pull.number }));
        const issue = { number: pull.number, pull_request: {} };
        return commented("issue_comment", store.comments.at(-1), { issue });
      },
      reply(thread, author, body) {
        thread.replies.push(store.post(author, body, { thread: thread.id }));
        const payload = { pull_request: described() };
        return commented("pull_request_review_comment", thread.replies.at(-1), payload);
      },
      /** The file as it would be after these threads' blocks were accepted in GitHub's own UI. */
      withSuggestions(path, threads) {
        const lines = this.read(path).split("\n");
        const placed = threads.map((thread) => ({ ...positionOf(store, thread), thread }));
        for (const { start, line, thread } of placed.sort((a, b) => b.line - a.line)) {
          const [, , block] = /^(`{3,})suggestion\n([\s\S]*?)^\1$/m.exec(thread.body);
          lines.splice(start - 1, line - start + 1, ...block.split("\n").slice(0, -1));
        }
        return lines.join("\n");
      },
      merge() {
        store.git(["update-ref", MAIN, mergeOf(store.tip(MAIN), store.headOf(pull))]);
        store.close(pull, { merged: true });
      },
    };
  }

  const machine = { store, server, scratch: repo.scratch, env: repo.env, actionFolder };
  return {
    repo,
    store,
    server,
    results,
    event,
    pullRequest,
    run: (trigger, inputs = {}, options = {}) => runJob(machine, trigger, inputs, options),
    /** Commits on a branch. A new branch, or one pushed with `force`, starts again from `main`. */
    push(changes, { branch = "main", force = false } = {}) {
      const ref = `refs/heads/${branch}`;
      const before = store.tip(ref) ?? NO_COMMIT;
      const sha = commitTo(ref, changes, force || before === NO_COMMIT ? MAIN : ref);
      return event("push", { before, after: sha, forced: force }, { ref, sha });
    },
    openPull(changes, { fork = false } = {}) {
      const fields = { branch: `topic/${store.issues.length + 1}`, base: "main", fork };
      const author = fork ? "outsider" : "writer";
      const pull = store.addIssue(author, "", { ...fields, staleBase: store.tip(MAIN) });
      commitTo(store.refOf(pull), changes, MAIN);
      return pullRequest(pull);
    },
  };
}
