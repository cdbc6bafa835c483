import { hash } from "node:crypto";
import { readFileSync } from "node:fs";
import type { AuditReport } from "../../domain/audit-report.ts";
import { assetPath } from "../../system/assets.ts";
import type { PreviewedProposal } from "../audit-proposals.ts";
import { pageData, type Workspace } from "./page-data.ts";

const STYLES = ["theme.css", "layout.css", "lists.css", "detail.css"];

/** Each after those that it imports: they are joined into one script. */
const SCRIPTS = [
  "dom.js",
  "highlight.js",
  "code.js",
  "detail.js",
  "list.js",
  "tree.js",
  "filters.js",
  "main.js",
];

/** One file that loads nothing else. Text from the audit reaches the page only as JSON data. */
export function auditHtml(
  report: AuditReport,
  proposals: readonly PreviewedProposal[],
  workspace: Workspace,
): string {
  const style = STYLES.map(readAsset).join("\n");
  const script = SCRIPTS.map((name) =>
    readAsset(name).replace(/^import [^;]*;|^export /gm, ""),
  ).join("\n");
  const data = JSON.stringify(pageData(report, proposals, workspace)).replaceAll("<", "\\u003c");
  const policy = `default-src 'none'; base-uri 'none'; script-src ${digest(script)}; style-src ${digest(style)}`;

  const slots: Record<string, string> = {
    head: `<meta http-equiv="Content-Security-Policy" content="${policy}">\n<style>${style}</style>`,
    scripts: `<script type="application/json" id="data">${data}</script>\n<script type="module">${script}</script>`,
  };
  return readAsset("index.html").replace(
    /<!-- (head|scripts) -->/g,
    (_, name) => slots[name] ?? "",
  );
}

/** A browser hashes the text after it has turned CRLF into LF. */
function readAsset(name: string): string {
  return readFileSync(assetPath("page", name), "utf8").replaceAll("\r\n", "\n");
}

function digest(text: string): string {
  return `'sha256-${hash("sha256", text, "base64")}'`;
}
