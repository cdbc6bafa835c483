import type { Word } from "./commands.ts";

type PytestRequest = {
  runsTests: boolean;
  /** An option or an unknown word picks tests, whatever the paths are. */
  narrowed: boolean;
  /** The files, folders, globs and node ids, as written. */
  targets: string[];
};

const ONLY_REPORTS =
  /^(-h|-V+|--(help|version|co|collect-?only|fixtures(-per-test)?|funcargs|markers|setup-plan|cache-show))$/;
const PICKS_TESTS = /^--(lf|last-failed|pyargs|testmon|picked)$/;
const TAKES_A_PATH =
  /^--(ignore(-glob)?|deselect|rootdir|confcutdir|config-file|basetemp|junit-?xml|log-file|cov(-config|-report)?|html|report-log|override-ini)$/;
/** Short options may be bundled, and the last may carry its value: `-xvk slow`, `-kslow`. */
const SHORT_WITH_VALUE = /^-[qvxslfd]*([kmpcoWrn])(.*)$/s;
const LOOKS_LIKE_A_PATH = /\/|\\|\.py$|::/;

/** `holdsTests` tells a folder from the value of a plugin's option, as in `--timeout 30`. */
export function readPytestArgs(
  args: readonly Word[],
  holdsTests: (word: string) => boolean = () => false,
): PytestRequest {
  const request: PytestRequest = { runsTests: true, narrowed: false, targets: [] };
  for (let index = 0; index < args.length; index++) {
    const word = args[index];
    if (word === undefined) {
      request.narrowed = true;
      continue;
    }
    const [name = ""] = word.split("=");
    const [, letter, attached] = SHORT_WITH_VALUE.exec(word) ?? [];
    if (letter) {
      const value = attached || args[++index];
      if (letter === "k" || letter === "m") request.narrowed ||= picksSome(value);
    } else if (ONLY_REPORTS.test(name)) request.runsTests = false;
    else if (PICKS_TESTS.test(name)) request.narrowed = true;
    else if (TAKES_A_PATH.test(word) && !args[index + 1]?.startsWith("-")) index++;
    else if (!word.startsWith("-")) {
      const mayBeValue = /^--[^=]+$/.test(args[index - 1] ?? "");
      if (!mayBeValue || LOOKS_LIKE_A_PATH.test(word) || holdsTests(word))
        request.targets.push(word);
    }
  }
  return request;
}

/** `not slow` leaves nearly all of the suite. */
function picksSome(expression: Word): boolean {
  if (expression === undefined) return true;
  return expression.split(/\band\b/).some((part) => !/^[\s(=]*(not\b|$)/.test(part));
}
