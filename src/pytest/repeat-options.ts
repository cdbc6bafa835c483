import { sortArguments } from "../config/pytest-options.ts";
import { pathOf } from "../domain/ids.ts";
import type { PytestRun } from "../domain/test-run.ts";
import { pathFrom } from "../system/paths.ts";

const HIDDEN = "***";
const SECRET_NAME = /pass|pwd|secret|token|key|auth|cred|cookie|login|dsn|webhook/i;
/** An address with a login or a query, a header's scheme, or a long run of letters and digits. */
const SECRET_SHAPE = /:\/\/.*[@?]|^[^\s:]+:\S+@|\b(bearer|basic) |(?=[a-z]{0,15}\d)[a-z\d]{16}/is;
const TAKES_A_FOLDER = /^--(rootdir|confcutdir)$/;

/**
 * The user's options without which one test of the run might not fail again, fit to be shown:
 * paths of tests are left out, and a value that looks like a secret is hidden.
 */
export function optionsToRepeat(args: readonly string[], run: PytestRun, root: string): string[] {
  const { shaping } = sortArguments(args);
  const follows = (word: string, option: string) =>
    args.some((each, index) => each === word && args[index - 1] === option);
  const namesTests = (word: string) => {
    const path = pathFrom(root, pathOf(word));
    const holds = (id: string) => path === "" || `${pathOf(id)}/`.startsWith(`${path}/`);
    return (
      run.results.some(({ id }) => holds(id)) ||
      run.collectionErrors.some((error) => holds(error.path))
    );
  };

  return shaping.flatMap((word, index) => {
    if (word.startsWith("-")) return withoutSecret(word);
    // Which of a plugin's options take a value is not known here, so any of them may.
    const option = shaping[index - 1] ?? "";
    const mayBeValue = /^(-\w|--[^=]+)$/.test(option) && follows(word, option);
    if (!mayBeValue || (word && namesTests(word) && !TAKES_A_FOLDER.test(option))) return [];
    return isSecret(option, word) ? HIDDEN : word;
  });
}

function withoutSecret(option: string): string {
  const [, name = option, value] = /^(--[^=]+=|-\w)(.+)$/s.exec(option) ?? [];
  return value && isSecret(name, value) ? `${name}${HIDDEN}` : option;
}

/** A value may name itself, as in `-o password=x` or `--header "Cookie: x"`. */
function isSecret(option: string, value: string): boolean {
  const names = value.slice(0, Math.max(0, value.lastIndexOf("="), value.lastIndexOf(":")));
  return SECRET_NAME.test(`${option} ${names}`) || SECRET_SHAPE.test(value);
}
