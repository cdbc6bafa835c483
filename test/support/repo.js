import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  realpathSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, dirname, join } from "node:path";
import { text } from "node:stream/consumers";
import { DIST, VENV_BIN } from "./paths.js";

const STEERING =
  /^(GIT_|GITHUB_|ACTIONS_|RUNNER_|INPUT_|PYTEST_|PYTHON|PI_|VIRTUAL_ENV|CI$)|_(KEY|TOKEN|BASE_URL)$/;

/** The caller's environment, less whatever could steer the product or reach a real service. */
export function cleanEnv(home) {
  return {
    ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !STEERING.test(name))),
    PATH: `${VENV_BIN}${delimiter}${process.env.PATH}`,
    HOME: home,
    USERPROFILE: home,
    GIT_CONFIG_GLOBAL: join(home, ".gitconfig"),
    // Git for Windows converts line ends, unless its own settings are off too.
    GIT_CONFIG_NOSYSTEM: "1",
    GIT_AUTHOR_NAME: "Test",
    GIT_AUTHOR_EMAIL: "test@example.invalid",
    GIT_COMMITTER_NAME: "Test",
    GIT_COMMITTER_EMAIL: "test@example.invalid",
    // A same-size edit within one second would reuse stale bytecode.
    PYTHONDONTWRITEBYTECODE: "1",
    // They are slow to load. The tests that need them delete this.
    PYTEST_ADDOPTS: "-p no:hypothesispytest -p no:asyncio -p no:django",
  };
}

export function scratchFolder(t) {
  const folder = realpathSync.native(mkdtempSync(join(tmpdir(), "tests-diet-")));
  t.onTestFinished(() => rmSync(folder, { recursive: true, force: true, maxRetries: 5 }));
  return folder;
}

/** Resolves to `{ code, stdout, stderr }`. The promise's `child` is the running process. */
export function run(command, args, options) {
  const child = spawn(command, args, { stdio: ["ignore", "pipe", "pipe"], ...options });
  const finished = Promise.all([once(child, "close"), text(child.stdout), text(child.stderr)]);
  return Object.assign(
    finished.then(([[code], stdout, stderr]) => ({ code, stdout, stderr })),
    { child },
  );
}

/** A disposable repository whose branch `main` holds `files` in one commit. */
export function createRepo(t, files) {
  const scratch = scratchFolder(t);
  const root = join(scratch, "repo");
  mkdirSync(root);
  const repo = {
    root,
    scratch,
    env: cleanEnv(scratch),
    git: (...args) =>
      execFileSync("git", args, {
        cwd: root,
        env: repo.env,
        encoding: "utf8",
        stdio: "pipe",
      }).trim(),
    exists: (path) => existsSync(join(root, path)),
    read: (path) => readFileSync(join(root, path), "utf8"),
    /** A value of null removes the file. */
    write(changes) {
      for (const [path, content] of Object.entries(changes)) {
        mkdirSync(dirname(join(root, path)), { recursive: true });
        if (content === null) rmSync(join(root, path));
        else writeFileSync(join(root, path), content);
      }
    },
    replace(path, old, next) {
      if (!repo.read(path).includes(old)) throw new Error(`${path} lacks ${old}`);
      repo.write({ [path]: repo.read(path).replace(old, () => next) });
      return repo.read(path);
    },
    commit(changes = {}) {
      repo.write(changes);
      repo.git("add", "--all");
      repo.git("commit", "--allow-empty", "--message=change");
      return repo.git("rev-parse", "HEAD");
    },
    run: (command, ...args) => run(command, args, { cwd: root, env: repo.env }),
    cli: (...args) => repo.run(process.execPath, join(DIST, "cli.js"), ...args),
    pytest: (...args) => repo.run("python", "-m", "pytest", "-p", "no:cacheprovider", ...args),
  };
  repo.git("init", "--initial-branch=main");
  if (files) repo.commit(files);
  return repo;
}
