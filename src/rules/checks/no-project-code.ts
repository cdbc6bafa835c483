import { groupBy } from "../../domain/collections.ts";
import { importedModule } from "../../languages/python/codebase/names.ts";
import type { Module } from "../../languages/python/codebase/scope.ts";
import { descendants } from "../../languages/python/codebase/syntax.ts";
import { bodyNodes, holdsCheck, isTripwire } from "../facts/assertions.ts";
import { holdsDoctest } from "../facts/comparable.ts";
import { fixturesOf } from "../facts/fixtures.ts";
import { dependsOnItsName } from "../facts/own-name.ts";
import { isSelfContained, usesMocks } from "../facts/self-contained.ts";
import { effectsOf, SETUP_NAME, supportOf } from "../facts/setting.ts";
import { permanentSkip } from "../facts/skips.ts";
import { type Code, isTestCode, sourceOf, withHelpers } from "../facts/uses.ts";
import type { Audit, Rule } from "../rule.ts";
import type { PythonTest } from "../suite.ts";

/** Empty tests, and tests of their own literals or mocks: no change to the project can fail them. */
export const noProjectCode: Rule = function* (audit) {
  // Lines that its set-up ran are not the test's own doing.
  const reachedProject = (test: PythonTest) =>
    audit.ranProjectCode(test) && setUpOf(test).length === 0;
  const candidates = new Set(
    audit
      .open()
      .filter((test) => audit.mayDelete(test) && provesNothing(test) && !reachedProject(test)),
  );
  const isSoleCarrier = soleCarriers(audit, candidates);
  for (const test of candidates) {
    if (!isSoleCarrier(test)) yield { action: "delete", test, ...describe(test) };
  }
};

function provesNothing(test: PythonTest): boolean {
  return (
    isSelfContained(test) &&
    !permanentSkip(test) &&
    // A placeholder that fails on purpose is a reminder.
    !bodyNodes(test).some((node) => isTripwire(node) && test.steps.includes(node)) &&
    !holdsDoctest(test) &&
    !setUpOf(test).some((code) => isLocal(code, test) && holdsCheck(code)) &&
    !drivesItsSetUp(test)
  );
}

function describe(test: PythonTest): { category: string; reason: string } {
  if (usesMocks(test)) {
    return {
      category: "tests-its-mock",
      reason: "Checks only a mock that it set up itself, and never runs project code.",
    };
  }
  return descendants(test.definition.node).some(({ type }) => type === "assert_statement") ||
    holdsCheck(test.definition)
    ? {
        category: "tests-literals",
        reason: "Asserts only on its own literals, and never runs project code.",
      }
    : { category: "empty", reason: "Checks nothing, and runs no project code." };
}

/** What runs for the test without its asking. */
function setUpOf(test: PythonTest): Code[] {
  const called = supportOf(test).filter((code) => "name" in code && SETUP_NAME.test(code.name));
  return [...called, ...fixturesOf(test).automatic.map(({ definition }) => definition)];
}

function isLocal(code: Code, test: PythonTest): boolean {
  return code.scope.module === test.module || code.scope.owner !== undefined;
}

/** A test's name, docstring or mark may be the input of a fixture or a hook that does the checking. */
function drivesItsSetUp(test: PythonTest): boolean {
  const support = supportOf(test);
  const readsMarks = (code: Code) => /get_closest_marker|iter_markers/.test(sourceOf(code));
  const hasMarks = test.definition.node.type === "decorated_definition";
  return (
    (dependsOnItsName(test) && support.some(holdsCheck)) ||
    (hasMarks && support.flatMap(withHelpers).some(readsMarks))
  );
}

/**
 * An empty test still makes pytest run its set-up and load its file. Where no other test does that,
 * it is the smoke test of those. And a suite with no tests at all exits with an error.
 */
function soleCarriers(
  audit: Audit,
  candidates: ReadonlySet<PythonTest>,
): (test: PythonTest) => boolean {
  const others = audit.tests.filter(
    (test) => !candidates.has(test) && !audit.isDeleted(test) && test.sites.length > 0,
  );
  const carried = new Set(others.filter((test) => !permanentSkip(test)).flatMap(setUpOf));
  const staying = new Set(others.flatMap(({ sites }) => sites.map(({ holder }) => holder.module)));
  const loaded = new Set([...staying].flatMap(projectImports));
  const loadsAlone = new Set(
    [...groupBy(candidates, ({ module }) => module).keys()].filter(
      (module) =>
        !staying.has(module) &&
        (effectsOf(module).some(holdsCheck) ||
          projectImports(module).some((each) => !loaded.has(each))),
    ),
  );
  return (test) =>
    others.length === 0 ||
    loadsAlone.has(test.module) ||
    setUpOf(test).some((code) => !carried.has(code));
}

/** The paths of the modules under test that a test module imports. */
function projectImports(module: Module): string[] {
  return [...module.scope.names.values()].flat().flatMap(({ source }) => {
    const imported = source && importedModule(module, source);
    return imported && !isTestCode({ scope: imported.scope, node: imported.root })
      ? imported.path
      : [];
  });
}
