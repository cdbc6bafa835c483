/** Options that change only what is shown, or how and in which order the same tests run. */
const SHOWING_FLAGS = `quiet verbose exitfirst showlocals no-header no-summary disable-warnings
  full-trace ff failed-first nf new-first no-cov cov cov-branch cov-append`.replace(/\s+/g, "|");
const SHOWING_VALUED = `tb color capture maxfail durations junit-?xml dist numprocesses cov-report
  cov-fail-under html basetemp`.replace(/\s+/g, "|");
const SHOWING = new RegExp(
  `^(-[qvsxl]+|-[rn]\\w+|--(${SHOWING_FLAGS})|--(${SHOWING_VALUED}|cov|show-capture|log-cli-level)=.*)$`,
  "s",
);
const SHOWING_WITH_VALUE = new RegExp(`^(-[nr]|--(${SHOWING_VALUED}))$`);
const FILTERING = /^(-k|--deselect)(.*)$/s;
const ONE_OFF = /^--(lf|last-failed|sw|stepwise|co|collect-only|setup-only|setup-plan)$/;

type SortedArguments = {
  /** The words that may decide which tests exist and what they do. */
  shaping: string[];
  /** `-k` and `--deselect`, with their values. */
  filters: string[];
  /** An option such as `--lf` makes this run's tests depend on the last run's. */
  isOneOff: boolean;
};

/** Sorts pytest's arguments by what they do to a run. Those that only format it are left out. */
export function sortArguments(words: readonly string[]): SortedArguments {
  const shaping: string[] = [];
  const filters: string[] = [];
  for (let index = 0; index < words.length; index++) {
    const word = words[index] ?? "";
    const filter = FILTERING.exec(word);
    if (filter) filters.push(word, filter[2] || (words[++index] ?? ""));
    else if (SHOWING_WITH_VALUE.test(word)) index++;
    else if (!SHOWING.test(word) && !ONE_OFF.test(word)) shaping.push(word);
  }
  return { shaping, filters, isOneOff: words.some((word) => ONE_OFF.test(word)) };
}
