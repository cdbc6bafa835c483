import { hash } from "node:crypto";
import type { Finding } from "./finding.ts";

/** The same verdict on the same test keeps its id, wherever the test's lines move. */
export function findingId(finding: Pick<Finding, "test" | "testHash" | "action">): string {
  return hash("sha1", [finding.test, finding.testHash, finding.action].join("\0")).slice(0, 10);
}
