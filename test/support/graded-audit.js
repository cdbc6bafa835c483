import { judging, useModel } from "./model-server.js";

/** Audits with a model that asks to delete the tests that `isDropped` picks. Findings are by test name. */
export async function auditDropping(t, repo, isDropped) {
  const decide = (id) => (isDropped(id) ? { action: "delete" } : undefined);
  await useModel(t, repo, judging(decide));
  const { code, stderr } = await repo.cli("audit");
  if (code !== 0) throw new Error(`audit exited with ${code}: ${stderr}`);
  const { findings } = JSON.parse(repo.read(".tests-diet/tests-diet.json"));
  return Object.fromEntries(findings.map((finding) => [finding.test.split("::").at(-1), finding]));
}
