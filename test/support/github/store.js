import { execFileSync } from "node:child_process";
import { mkdirSync } from "node:fs";
import { join } from "node:path";

const OWNER = "acme";
export const REPOSITORY = `${OWNER}/shop`;
export const ACTIONS_BOT = "github-actions[bot]";
const BODY_LIMIT = 65_536;

/** A response other than success. In GraphQL, `type` is what `errors[0].type` says. */
export class Refused extends Error {
  constructor(status, message, { errors, type, headers } = {}) {
    super(message);
    Object.assign(this, { status, errors, type, headers });
  }
}

/** Everything that the stand-in knows: a real bare repository, and GitHub's records about it. */
export function createStore(folder, env) {
  const bare = join(folder, "origin.git");
  mkdirSync(bare);
  const raw = (args, options = {}) =>
    execFileSync("git", args, {
      cwd: bare,
      stdio: "pipe",
      maxBuffer: Number.POSITIVE_INFINITY,
      input: options.input,
      env: { ...env, ...options.env },
    });
  const git = (args, options) => raw(args, options).toString().trim();
  git(["init", "--bare", "--initial-branch=main"]);
  let lastId = 1000;

  const store = {
    bare,
    raw,
    git,
    /** Pull requests are among them, as on GitHub; those have `branch`. */
    issues: [],
    comments: [],
    reviews: [],
    threads: [],
    tokens: new Map(),
    rights: { owner: "admin", writer: "write", outsider: "read" },
    protectedBranches: new Set(),
    mayCreatePulls: true,

    tip: (ref) => git(["for-each-ref", "--format=%(objectname)", ref]) || undefined,
    refOf: (pull) => `refs/${pull.fork ? "forks" : "heads"}/${pull.branch}`,
    headOf: (pull) => pull.finalHead ?? store.tip(store.refOf(pull)),
    issue: (number) => store.find(store.issues, (issue) => issue.number === Number(number)),
    find(records, matches) {
      const record = records.find(matches);
      if (!record) throw new Refused(404, "Not Found", { type: "NOT_FOUND" });
      return record;
    },
    post(author, body, fields) {
      const created = new Date().toISOString().replace(/\.\d+/, "");
      return { id: ++lastId, author, body: checked(body), created, reactions: [], ...fields };
    },
    edit: (post, editor, body) => Object.assign(post, { editor, body: checked(body) }),
    addIssue(author, body, fields) {
      const number = store.issues.length + 1;
      store.issues.push(store.post(author, body, { number, state: "open", ...fields }));
      return store.issues.at(-1);
    },
    close(issue, fields) {
      const finalHead = issue.branch && store.headOf(issue);
      Object.assign(issue, { state: "closed", finalHead, ...fields });
    },
  };
  return store;
}

export function need({ permissions }, scope, level) {
  if (permissions[scope] === "write" || permissions[scope] === level) return;
  throw new Refused(403, "Resource not accessible by integration", { type: "FORBIDDEN" });
}

function checked(body) {
  if (body.length <= BODY_LIMIT) return body;
  const errors = [{ code: "custom", field: "body", message: "Body is too long" }];
  throw new Refused(422, "Validation Failed", { errors });
}
