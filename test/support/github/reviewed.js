import { expect } from "vitest";
import { startModel } from "../model-server.js";
import { startGitHub } from "./index.js";
import { SHOP } from "./shop.js";

export const REVIEW = { mode: "review" };
export const APPLY = { mode: "apply" };

export const warningsOf = ({ commands }) =>
  commands.filter(({ name }) => name === "warning").map(({ message }) => message);

/** A pull request on the shop that has had its first review, with no trouble. */
export async function reviewedPull(t, changes, { files = SHOP, inputs, fork } = {}) {
  const hub = await startGitHub(t, files);
  const pull = hub.openPull(changes, { fork });
  const review = await hub.run(fork ? pull.workflowRun() : pull.event(), { ...REVIEW, ...inputs });
  expect(warningsOf(review)).toEqual([]);
  /** Gives the bot's answer to a comment. */
  const command = async (body, author = "writer", options = {}) => {
    await hub.run(pull.comment(author, body), APPLY, options);
    return pull.comments().at(-1).body;
  };
  return { hub, pull, review, command };
}

/** A scripted model, with the inputs that point the Action at it. */
export async function modelInputs(t, script) {
  const model = await startModel(script);
  t.onTestFinished(() => model.close());
  return { model, inputs: { "api-key": model.apiKey, "base-url": model.baseUrl } };
}
