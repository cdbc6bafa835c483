import { parse as parseToml } from "smol-toml";
import type { Project } from "../../config/project.ts";
import { type PytestConfig, readPytestConfig } from "../../config/pytest-config.ts";
import { sortArguments } from "../../config/pytest-options.ts";
import { shellWords } from "../../config/shell-words.ts";
import type { TestMap } from "../../domain/test-map.ts";
import { contentHash } from "../../system/hash.ts";
import { readSource } from "./snapshot.ts";

/** How pytest is about to be run, as far as that decides which tests exist and what they do. */
export type Invocation = Pick<TestMap, "invocation" | "fingerprints"> & {
  config: PytestConfig;
  /** The same without `-k` and `--deselect`: a map recorded so also serves, for fewer tests. */
  unfiltered: string;
  /** An option such as `--lf` makes this run's tests depend on the last run's. */
  isOneOff: boolean;
};

const VARIABLES = [
  "PYTEST_PLUGINS",
  "PYTEST_DISABLE_PLUGIN_AUTOLOAD",
  "DJANGO_SETTINGS_MODULE",
  "PYTHONWARNINGS",
  "PYTHONOPTIMIZE",
];
const LINTERS =
  /^(ruff|black|isort|flake8|pylint|mypy|pyright|basedpyright|ty|pyrefly|codespell|towncrier|bandit|pydocstyle|typos)$/;
/** These show only in the installed package's metadata. */
const DESCRIPTIVE =
  /^(version|description|readme|authors|maintainers|license(-files)?|keywords|classifiers|urls)$/;

export function readInvocation(
  { root, prefix }: Project,
  args: readonly string[] = [],
): Invocation {
  const words = [...shellWords(process.env.PYTEST_ADDOPTS ?? ""), ...args];
  const { shaping, filters, isOneOff } = sortArguments(
    words.map((word) => word.replaceAll(root, ".")),
  );
  const variables = VARIABLES.flatMap((name) =>
    process.env[name] ? `${name}=${process.env[name]}` : [],
  );
  const config = readPytestConfig((path) => readSource(root, path), prefix);
  return {
    config,
    isOneOff,
    // Hashed, as an argument may be a password.
    invocation: contentHash(JSON.stringify([...variables, ...shaping, ...filters])),
    unfiltered: contentHash(JSON.stringify([...variables, ...shaping])),
    fingerprints: {
      pytest: config.fingerprint,
      pyproject: substanceOf(readSource(root, "pyproject.toml") ?? ""),
    },
  };
}

/** Whether this run leaves out tests that the map holds, so that it cannot stand in for them. */
export function isNarrowed(
  { isOneOff, invocation, unfiltered }: Invocation,
  map?: TestMap,
): boolean {
  return isOneOff || (invocation !== unfiltered && map?.invocation === unfiltered);
}

/** A hash of what in `pyproject.toml` may shape the build or the environment. */
function substanceOf(pyproject: string): string {
  try {
    const { tool, project, ...rest } = parseToml(pyproject);
    const tools = without(tool, LINTERS);
    const poetry = without(tools.poetry, DESCRIPTIVE);
    return contentHash(JSON.stringify([rest, without(project, DESCRIPTIVE), { ...tools, poetry }]));
  } catch {
    return contentHash(pyproject);
  }
}

function without(table: unknown, keys: RegExp): Record<string, unknown> {
  return Object.fromEntries(Object.entries(table ?? {}).filter(([key]) => !keys.test(key)));
}
