import { mkdtempSync } from "node:fs";
import { join } from "node:path";
import { defaults } from "@actions/github/lib/utils";
import type { Session } from "../../commands/session.ts";
import { connect } from "../../github/client.ts";
import type { Step } from "./step.ts";

export function openSession({ event, token, remote, repositoryUrl, scratch }: Step): Session {
  const { apiUrl, graphqlUrl, repo, runId } = event;
  return {
    github: connect({ ...repo, token, apiUrl, graphqlUrl, fetch: defaults.request?.fetch }),
    remote,
    scratch: mkdtempSync(join(scratch, "session-")),
    repositoryUrl,
    runUrl: `${repositoryUrl}/actions/runs/${runId}`,
  };
}
