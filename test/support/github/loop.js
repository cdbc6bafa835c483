import { judging, startModel } from "../model-server.js";
import { startGitHub } from "./index.js";
import { adding, dropsTypeCheck, pyTest, SHOP, SUBTOTAL_AGAIN, SUBTOTAL_IS_INT } from "./shop.js";

/** A copy, a test that adds nothing, and three that differ only in their numbers. */
const REDUNDANT = adding(
  SUBTOTAL_AGAIN,
  SUBTOTAL_IS_INT,
  ...Object.entries({ small: 5, half: 50, full: 100 }).map(([name, percent]) =>
    pyTest(
      `test_${name}_discount`,
      `price = discounted(200, ${percent})`,
      `assert price == ${200 - 2 * percent}`,
    ),
  ),
);

/**
 * A pull request's life on the example shop, in the split layout and with a scripted model.
 * `onStep(name, job, pull)` is called as each job ends.
 */
export async function playLoop(t, { actionFolder, onStep = () => {} } = {}) {
  const hub = await startGitHub(t, SHOP, { actionFolder });
  const model = await startModel(judging(dropsTypeCheck));
  t.onTestFinished(() => model.close());
  const jobs = {};
  let pull;
  const play = async (name, event, inputs) => {
    jobs[name] = await hub.run(event, inputs);
    onStep(name, jobs[name], pull);
  };

  await play("record", hub.push({ "README.md": "# Shop\n" }), { mode: "test" });

  pull = hub.openPull((repo) => void repo.replace("shop/shipping.py", ">= 5000", "> 5000"));
  await play("broken", pull.event(), { mode: "test" });

  const pushed = pull.push({ "shop/shipping.py": SHOP["shop/shipping.py"], ...REDUNDANT });
  await play("mended", pushed, { mode: "test" });
  const key = { "api-key": model.apiKey, "base-url": model.baseUrl };
  await play("review", pushed, { mode: "review", ...key });

  await play("apply", pull.comment("writer", "/tests-diet apply"), { mode: "apply" });
  return { hub, model, pull, jobs };
}
