import { startGitHub } from "../../test/support/github/index.js";

const RECORD = "Action: record";

/** Each row is one job on a fresh checkout, against the GitHub stand-in. */
export function actionRows(t, { root, env, changes, model, meter }) {
  const { PATH, PYTHONPATH, PYTHONDONTWRITEBYTECODE, PYTEST_ADDOPTS } = env;
  const jobEnv = { PATH, PYTHONPATH, PYTHONDONTWRITEBYTECODE, PYTEST_ADDOPTS, ...meter.env };
  const key = { "api-key": model.apiKey, "base-url": model.baseUrl };
  let hub;
  let pull;
  /** Jobs hand over to each other only within the run of one event. */
  let event;

  async function openHub() {
    const opened = await startGitHub(t);
    opened.store.git(["fetch", root, "HEAD:refs/heads/main"]);
    return opened;
  }

  const job = (inputs, { on = () => event, expectedCode = 0 } = {}) => ({
    async measure() {
      hub ??= await openHub();
      event = on();
      const { code, log, seconds, outputs, calls } = await hub.run(event, inputs, { env: jobEnv });
      // The Action turns a failure of anything but the tests into a warning.
      if (code !== expectedCode || /^warning: /m.test(log)) throw new Error(log);
      const told = ["tests-run", "findings", "pull-request"].filter((name) => outputs[name]);
      const facts = [...told.map((name) => `${name} ${outputs[name]}`), `${calls.length} requests`];
      return { wall: seconds, ...meter.take(), result: facts.join(", ") };
    },
  });

  const testPull = (change, expectedCode) => {
    const on = () => {
      pull = hub.openPull(change);
      return pull.event();
    };
    return job({ mode: "test" }, { on, expectedCode });
  };
  const inTurn = (...rows) =>
    rows.map((row, index) => ({ ...row, needs: rows[index - 1]?.name ?? RECORD }));

  return [
    { name: "Action: test, one statement, no map", ...testPull(changes.statement) },
    { name: RECORD, ...job({ mode: "test" }, { on: () => hub.event("workflow_dispatch") }) },
    { name: "Action: test, no change", needs: RECORD, ...testPull(changes.none) },
    { name: "Action: test, one statement", needs: RECORD, ...testPull(changes.statement) },
    { name: "Action: test, red, with the digest", needs: RECORD, ...testPull(changes.fault, 1) },
    ...inTurn(
      { name: "Action: test and measure 20 new tests", ...testPull(changes.tests) },
      { name: "Action: review and post them", ...job({ mode: "review", ...key }) },
      {
        name: "Action: /tests-diet apply",
        ...job({ mode: "apply" }, { on: () => pull.comment("writer", "/tests-diet apply") }),
      },
    ),
    ...inTurn(
      {
        name: "Action: scheduled measure",
        ...job({ mode: "measure" }, { on: () => hub.event("schedule") }),
      },
      { name: "Action: scheduled audit", ...job({ mode: "audit", ...key }) },
      { name: "Action: scheduled verify", ...job({ mode: "verify" }) },
      { name: "Action: scheduled publish", ...job({ mode: "publish" }) },
    ),
  ];
}
