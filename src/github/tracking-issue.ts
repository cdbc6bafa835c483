import { createOnce, type GitHub } from "./client.ts";
import { readMarker, type Scope, sameScope } from "./markers.ts";

const VIEWER = "query Viewer { viewer { login } }";

/** Edits the scope's one issue, open or not: whoever closed it does not want it back. */
export async function keepIssueCurrent(
  github: GitHub,
  scope: Scope,
  { body, isWorthOpening }: { body: string; isWorthOpening: boolean },
): Promise<void> {
  const { issues } = github.rest;
  const number = await findIssue(github, scope);
  if (number) await issues.update({ ...github.repo, issue_number: number, body });
  else if (isWorthOpening) {
    const title = ["Test audit", scope.prefix.slice(0, -1), scope.name].filter(Boolean).join(": ");
    await createOnce<unknown>(
      () => issues.create({ ...github.repo, title, body }),
      () => findIssue(github, scope),
    );
  }
}

async function findIssue(github: GitHub, scope: Scope): Promise<number | undefined> {
  // `GET /user` refuses the tokens of Actions and of Apps.
  type Data = { viewer: { login: string } };
  const { viewer } = await github.graphql<Data>("issues: write", VIEWER, {});
  const request = { ...github.repo, creator: viewer.login, state: "all" as const, per_page: 100 };
  for await (const { data } of github.paginate.iterator(github.rest.issues.listForRepo, request)) {
    const issue = data.find(({ body, pull_request }) => {
      const marker = readMarker(body ?? "");
      return !pull_request && marker?.kind === "tracking" && sameScope(marker.scope, scope);
    });
    if (issue) return issue.number;
  }
  return undefined;
}
