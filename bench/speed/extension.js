import { CHECKOUT } from "../../test/support/paths.js";
import { findNodeForPi, startPi } from "../../test/support/pi.js";
import { backToRecording, RECORD } from "./cli.js";
import { timed, usageOf } from "./usage.js";

/** Each row starts the real pi anew and times one turn. Its memory includes pi's own. */
export function extensionRows(_t, subject) {
  const { root, env, changes } = subject;

  const turn = (change, work) => ({
    needs: RECORD,
    async measure() {
      const node = findNodeForPi();
      if (!node) throw new Error("pi needs Node 22.19 or later. Put one on PATH.");
      backToRecording(subject);
      subject.write(change);
      const pi = await startPi(node, { cwd: root, env, args: ["-e", CHECKOUT] });
      try {
        // pi loads its provider in the first turn.
        await pi.turn();
        return await timed(pi.child.pid, async () => ({
          result: await work(pi),
          megabytes: usageOf(pi.child.pid).megabytes,
        }));
      } finally {
        await pi.close();
      }
    },
  });

  const runTests = async (pi) => (await pi.use("run_tests")).split("\n")[0];

  async function writeTest(pi) {
    const [[path, content]] = Object.entries(changes.tests);
    return `${(await pi.use("write", { path, content })).length} characters`;
  }

  async function prune(pi) {
    await pi.send("prompt", { message: "/prune-tests" });
    const { messages } = await pi.send("get_messages");
    return messages.find(({ customType }) => customType === "prune-tests").content.split("\n")[0];
  }

  return [
    { name: "Extension: run_tests, no change", ...turn(changes.none, runTests) },
    { name: "Extension: run_tests, one statement", ...turn(changes.statement, runTests) },
    { name: "Extension: run_tests, red", ...turn(changes.fault, runTests) },
    { name: "Extension: advice on a written test", ...turn(changes.none, writeTest) },
    { name: "Extension: /prune-tests", ...turn(changes.none, prune) },
  ];
}
