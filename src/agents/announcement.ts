import type { Settings } from "../config/schema.ts";
import { sumOf } from "../domain/collections.ts";
import { counted } from "../domain/figures.ts";
import { isPriced } from "./cost.ts";
import type { Job } from "./job.ts";
import { type ChatModel, nameOf } from "./models/choose-model.ts";

/** What goes to whom, said before the first request. */
export function announce({ groups }: Job, model: ChatModel, { maxCost }: Settings): string {
  const tests = sumOf(groups, (group) => group.tests);
  const paths = new Set(groups.flatMap(({ assignments }) => assignments.map((a) => a.file.path)));
  const address = URL.canParse(model.baseUrl) ? ` at ${new URL(model.baseUrl).origin}` : "";
  const cap = isPriced(model)
    ? ` The cost cap is $${maxCost}.`
    : " The model has no known price, so the cost cap cannot stop it.";
  return `Sending ${counted(tests, "test")} in ${counted(paths.size, "file")}, the code they run and any tracked file that an agent asks for to ${nameOf(model)}${address}.${maxCost === undefined ? "" : cap}`;
}
