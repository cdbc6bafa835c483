import { memoizeWeakly } from "../../domain/memo.ts";
import { decoratorsOf } from "../../languages/python/codebase/definitions.ts";
import { descendants } from "../../languages/python/codebase/syntax.ts";
import type { PythonTest } from "../suite.ts";
import { fixturesOf } from "./fixtures.ts";
import { supportOf } from "./setting.ts";
import { type Code, sourceOf, withHelpers } from "./uses.ts";

/** The ways in which code finds out which test is running. */
const INTROSPECTIONS = [
  /\brequest\.node\b(?!\.(get_closest_marker|iter_markers|add_marker))/,
  /\brequest\.cls\b(?!\.\w+ *=)/,
  /\brequest\.(function|module|instance|path|fspath|keywords|getfixturevalue|fixturenames)\b/,
  /\bmetafunc\.(function|definition|cls|module)\b/,
  // A hook that reads what the test's module or class defines.
  /\bitem\.(module|cls|instance)(,|\.(?!__))/,
  /_testMethod|self\.id\(|\bmethod\.__|self\.__class__|type\(self\)/,
  /PYTEST_CURRENT_TEST|inspect\.(stack|currentframe)|_getframe/,
  /\b(function|obj|item)\.__doc__|getdoc/,
];
/** Plugins that keep a file or a record under the test's name. */
const KEYED_BY_NAME =
  /snapshot|_regression$|golden|cassette|vcr|datadir|benchmark|image_compare|^(mpl|approval)/;

/** Whether the test may behave otherwise under another name or in another place. */
export function dependsOnItsName(test: PythonTest): boolean {
  const decorators = decoratorsOf(test.definition.node).flatMap((node) =>
    descendants(node, ({ field }) => field !== "arguments"),
  );
  const words = [...fixturesOf(test).names, ...decorators.map(({ text }) => text)];
  return (
    words.some((word) => KEYED_BY_NAME.test(word)) ||
    [test.definition, ...supportOf(test)].flatMap(withHelpers).some(introspects)
  );
}

const introspects = memoizeWeakly((code: Code): boolean => {
  const source = sourceOf(code);
  return INTROSPECTIONS.some((pattern) => pattern.test(source));
});
