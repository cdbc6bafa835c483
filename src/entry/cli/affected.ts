import { existsSync, realpathSync } from "node:fs";
import { resolve } from "node:path";
import { decide } from "../../commands/affected.ts";
import { UserError } from "../../domain/errors.ts";
import { type NodeId, pathOf } from "../../domain/ids.ts";
import { renderAffected, renderWhy } from "../../report/test-affected.ts";
import { pathFrom } from "../../system/paths.ts";
import { type CliContext, EXIT, type ExitCode, print, printJson } from "./context.ts";

type Flags = { base?: string; why?: string; json?: boolean };

export async function run({ project }: CliContext, flags: Flags): Promise<ExitCode> {
  const test = flags.why === undefined ? undefined : idOf(project.root, flags.why);
  const decision = await decide(project, { base: flags.base });
  if (test !== undefined) {
    const explanation = decision.explain(test);
    if (flags.json) printJson({ version: 1, test, ...explanation });
    else print(renderWhy(test, explanation));
  } else if (flags.json) {
    printJson({ version: 1, basis: decision.basis, suite: decision.suite, ...decision.selection });
  } else print(renderAffected(decision));
  return EXIT.fine;
}

/** The file may be given from the current folder, as to pytest, or from the project's root. */
function idOf(root: string, test: string): NodeId {
  const given = pathOf(test);
  const file = [resolve(realpathSync.native("."), given), resolve(root, given)].find(existsSync);
  if (!file) {
    throw new UserError(
      `--why names ${given}, which does not exist. Give a test file or a test, such as tests/test_cart.py::test_total.`,
    );
  }
  return pathFrom(root, file) + test.slice(given.length);
}
