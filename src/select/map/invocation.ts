import { parse as parseToml } from "smol-toml";
import type { Project } from "../../config/project.ts";
import { type PytestConfig, readPytestConfig } from "../../config/pytest-config.ts";
import { shellWords } from "../../config/shell-words.ts";
import type { TestMap } from "../../domain/test-map.ts";
import { contentHash } from "../../system/hash.ts";
import { readSource } from "./snapshot.ts";

/** How pytest is about to be run, as far as that decides which tests exist and what they do. */
export type Invocation = Pick<TestMap, "invocation" | "fingerprints"> & {
  config: PytestConfig;
  /** An option such as `-k` leaves out tests that the suite has. */
  isFiltered: boolean;
};

/** Options that change only what is shown, or how and in which order the same tests run. */
const SHOWING =
  /^(-[qvsxl]+|-r\w+|-n\w+|--(quiet|verbose|exitfirst|showlocals|no-header|no-summary|disable-warnings|full-trace|ff|failed-first|nf|new-first|no-cov|cov|cov-branch|cov-append)|--(tb|color|capture|maxfail|durations|junit-?xml|dist|numprocesses|cov|cov-report|cov-fail-under|html|basetemp|show-capture|log-cli-level)=.*)$/s;
const SHOWING_WITH_VALUE =
  /^(-[nr]|--(tb|color|capture|maxfail|durations|junit-?xml|dist|numprocesses|cov-report|cov-fail-under|html|basetemp))$/;
const FILTERING =
  /^(-k.+|--(lf|last-failed|sw|stepwise|co|collect-only|setup-only|setup-plan|deselect=.*))$/s;
const FILTERING_WITH_VALUE = /^(-k|--deselect)$/;
const VARIABLES = [
  "PYTEST_PLUGINS",
  "PYTEST_DISABLE_PLUGIN_AUTOLOAD",
  "DJANGO_SETTINGS_MODULE",
  "PYTHONWARNINGS",
  "PYTHONOPTIMIZE",
];
const LINTERS =
  /^(ruff|black|isort|flake8|pylint|mypy|pyright|basedpyright|ty|pyrefly|codespell|towncrier|bandit|pydocstyle|typos)$/;

export function readInvocation(
  { root, prefix }: Project,
  args: readonly string[] = [],
): Invocation {
  const words = [...shellWords(process.env.PYTEST_ADDOPTS ?? ""), ...args];
  const shaping: string[] = [];
  let isFiltered = false;
  for (let index = 0; index < words.length; index++) {
    const word = words[index] ?? "";
    isFiltered ||= FILTERING.test(word) || FILTERING_WITH_VALUE.test(word);
    if (SHOWING_WITH_VALUE.test(word) || FILTERING_WITH_VALUE.test(word)) index++;
    else if (!SHOWING.test(word) && !FILTERING.test(word)) shaping.push(word.replaceAll(root, "."));
  }
  const variables = VARIABLES.flatMap((name) =>
    process.env[name] ? `${name}=${process.env[name]}` : [],
  );
  const config = readPytestConfig((path) => readSource(root, path), prefix);
  return {
    config,
    isFiltered,
    // Hashed, as an argument may be a password.
    invocation: contentHash(JSON.stringify([...variables, ...shaping])),
    fingerprints: {
      pytest: config.fingerprint,
      pyproject: withoutLinters(readSource(root, "pyproject.toml") ?? ""),
    },
  };
}

function withoutLinters(pyproject: string): string {
  try {
    const { tool = {}, ...rest } = parseToml(pyproject);
    const others = Object.entries(tool).filter(([name]) => !LINTERS.test(name));
    return contentHash(JSON.stringify([rest, others]));
  } catch {
    return contentHash(pyproject);
  }
}
