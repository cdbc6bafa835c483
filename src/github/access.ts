import type { GitHub } from "./client.ts";
import { unless } from "./failures.ts";

/** `author_association` says nothing about rights, so this asks. Bots such as Copilot give 404. */
export async function canWrite(github: GitHub, username: string): Promise<boolean> {
  const request = github.rest.repos.getCollaboratorPermissionLevel({ ...github.repo, username });
  const permission = (await unless(request, "missing", "forbidden", "invalid"))?.data.permission;
  return permission === "admin" || permission === "write";
}
