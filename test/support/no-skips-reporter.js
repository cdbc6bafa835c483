/** For CI, where every program is installed: a test that did not run fails the run. */
export default class NoSkipsReporter {
  onTestRunEnd(modules) {
    const inState = (state) => modules.flatMap((module) => [...module.children.allTests(state)]);
    const skipped = inState("skipped");
    for (const test of skipped) console.error(`Skipped in CI: ${test.fullName}`);
    if (skipped.length > 0) process.exitCode = 1;
    console.log(
      `${inState("passed").length} passed, ${inState("failed").length} failed, ${skipped.length} skipped`,
    );
  }
}
