type Installer = "pip" | "uv" | "poetry";

export type WorkflowFacts = {
  /** What follows `uses:`. */
  action: string;
  defaultBranch: string;
  /** A `Project.prefix`. */
  prefix: string;
  installer: Installer;
  /** The command that installs the project and pytest. */
  install: string;
  /** From the repository's root. */
  pythonVersionFile?: string;
};

/** JSON strings are YAML strings. Plain words stay unquoted, unless YAML gives them a meaning. */
function scalar(text: string): string {
  const isPlain =
    /^[a-z][\w./ -]*[\w.]$/i.test(text) && !/^(true|false|null|on|off|yes|no)$/i.test(text);
  return isPlain ? text : JSON.stringify(text);
}

function setUp({ prefix, installer, install, pythonVersionFile }: WorkflowFacts): string {
  const version = pythonVersionFile
    ? `python-version-file: ${scalar(pythonVersionFile)}`
    : 'python-version: "3.13"';
  const python = `
      - uses: actions/setup-python@v6
        with:
          ${version}`;
  const tools = {
    pip: python,
    uv: "\n      - uses: astral-sh/setup-uv@v7",
    poetry: `${python}\n      - run: pipx install poetry && poetry config virtualenvs.in-project true`,
  };
  const folder = prefix && `\n        working-directory: ${scalar(prefix.slice(0, -1))}`;
  return `- uses: actions/checkout@v6
        with:
          persist-credentials: false${tools[installer]}
      - run: ${scalar(install)}${folder}`;
}

function step({ action, prefix }: WorkflowFacts, mode: string): string {
  const root = prefix && mode !== "apply" ? `\n          root: ${scalar(prefix.slice(0, -1))}` : "";
  return `- uses: ${action}
        with:
          mode: ${mode}${root}`;
}

const KEY = `# Optional. Without a key, only the rules judge the tests.
          api-key: \${{ secrets.TESTS_DIET_API_KEY }}`;

/** No job that runs repository code holds a secret or a token that can write. */
export function pullRequestWorkflow(facts: WorkflowFacts): string {
  return `name: tests-diet

on:
  push:
    branches: [${scalar(facts.defaultBranch)}]
  pull_request:
  merge_group:
  workflow_dispatch:

permissions: {}

jobs:
  test:
    runs-on: ubuntu-latest
    permissions:
      contents: read
    steps:
      ${setUp(facts)}
      ${step(facts, "test")}

  review:
    needs: test
    if: \${{ !cancelled() && github.event_name == 'pull_request' }}
    runs-on: ubuntu-latest
    concurrency: tests-diet-review-\${{ github.event.pull_request.number }}
    permissions:
      contents: read
      pull-requests: write
    steps:
      ${step(facts, "review")}
          ${KEY}
`;
}

/** A workflow of its own: in the other one, a comment would report the tests as skipped, which passes. */
export function commandWorkflow(facts: WorkflowFacts): string {
  return `name: tests-diet commands

on:
  issue_comment:
    types: [created]
  pull_request_review_comment:
    types: [created]

permissions: {}

jobs:
  apply:
    if: contains(github.event.comment.body, '/tests-diet')
    runs-on: ubuntu-latest
    permissions:
      contents: write
      pull-requests: write
    steps:
      ${step(facts, "apply")}
`;
}

export function scheduleWorkflow(facts: WorkflowFacts): string {
  return `name: tests-diet audit

on:
  schedule:
    - cron: "17 4 * * 1"
  workflow_dispatch:

permissions: {}
concurrency: \${{ github.workflow }}

jobs:
  measure:
    runs-on: ubuntu-latest
    permissions:
      contents: read
    steps:
      ${setUp(facts)}
      ${step(facts, "measure")}

  audit:
    needs: measure
    runs-on: ubuntu-latest
    permissions:
      contents: read
    steps:
      ${step(facts, "audit")}
          max-cost: 5
          ${KEY}

  verify:
    needs: audit
    runs-on: ubuntu-latest
    # On github.com, add \`cache-mode: read\` here to let this job try code that a model wrote.
    permissions:
      contents: read
      pull-requests: read
    steps:
      ${setUp(facts)}
      ${step(facts, "verify")}

  publish:
    needs: [audit, verify]
    if: \${{ !cancelled() && needs.audit.result == 'success' }}
    runs-on: ubuntu-latest
    permissions:
      contents: write
      issues: write
      pull-requests: write
    steps:
      ${step(facts, "publish")}
`;
}
