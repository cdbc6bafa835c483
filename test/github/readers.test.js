import { deflateRawSync } from "node:zlib";
import { structuredPatch } from "diff";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { escapeMarkdown, fence } from "../../src/domain/markdown.ts";
import { parseCommand } from "../../src/github/command-parser.ts";
import { GitHubError, retryDelay } from "../../src/github/failures.ts";
import { parseHunks } from "../../src/github/hunks.ts";
import { BODY_LIMIT, fitBody, readMarker, withMarker } from "../../src/github/markers.ts";

const SEEDED = { seed: 6, numRuns: 300 };
const pieces = ["/tests-diet apply", "```", "~~~~", "\n", "\r\n", "> ", " ", "<!--", "-->", "x"];
const markdown = fc.string({ unit: fc.constantFrom(...pieces), maxLength: 12 });

describe("commands", () => {
  test.for([
    ["/tests-diet apply", "apply", []],
    ["     /Tests-Diet \t APPLY  All \r\n", "apply", ["all"]],
    ["Thanks!\r\n\r\n /tests-diet keep `ab12`, CD34\r\nBye", "keep", ["ab12", "cd34"]],
    ["```\n/tests-diet apply\n```\n/tests-diet", "help", []],
    ["> /tests-diet apply all\n\n/tests-diet\u00a0apply", "apply", []],
  ])("%j is a command", ([body, name, operands]) => {
    expect(parseCommand(body)).toEqual({ name, operands });
  });

  test.for([
    "> /tests-diet apply",
    "> Someone wrote:\n/tests-diet apply",
    "`/tests-diet apply`",
    "Should I say /tests-diet apply?",
    "Like so:\n\n    /tests-diet apply",
    "````\n```\n/tests-diet apply\n````",
    "- ~~~\n  /tests-diet apply\n  ~~~",
    "<!--\n/tests-diet apply\n-->",
    "<pre>\n/tests-diet apply\n</pre>",
    "/tests-dietary apply",
  ])("%j is not one", (body) => {
    expect(parseCommand(body)).toBeUndefined();
  });

  test("no text is a command once it is fenced or quoted", () => {
    const property = fc.property(markdown, (text) => {
      expect(parseCommand(fence(text))).toBeUndefined();
      expect(parseCommand(text.replace(/^/gm, "> "))).toBeUndefined();
    });
    fc.assert(property, SEEDED);
  });
});

describe("markers", () => {
  const marker = { kind: "reply", to: 1, kept: [], applied: [] };
  const encode = (data) => `<!-- tests-diet:1:${deflateRawSync(data).toString("base64")} -->`;

  test("any content comes back, and never closes the HTML comment", () => {
    const property = fc.property(fc.array(fc.oneof(markdown, fc.string())), (kept) => {
      const body = withMarker({ ...marker, kept }, "text");
      expect(readMarker(body).kept).toEqual(kept);
      expect(body.split("-->")).toHaveLength(2);
    });
    fc.assert(property, SEEDED);
  });

  test("a marker that is quoted, escaped or not first is no marker", () => {
    const body = withMarker(marker, "");
    const shown = [fence(body), escapeMarkdown(body), `Hello\n${body}`];
    expect(shown.map(readMarker)).toEqual([undefined, undefined, undefined]);
  });

  test("arbitrary content is refused, and a marker with any value in a field is valid or refused", () => {
    const content = fc.oneof(fc.json(), fc.uint8Array());
    fc.assert(
      fc.property(content, (data) => readMarker(encode(data)) === undefined),
      SEEDED,
    );
    const field = fc.constantFrom(...Object.keys(marker));
    const damaged = fc.property(field, fc.jsonValue({ maxDepth: 2 }), (key, value) => {
      const { kind, to, kept } =
        readMarker(encode(JSON.stringify({ ...marker, [key]: value }))) ?? marker;
      return (
        kind === "reply" && typeof to === "number" && kept.every((id) => typeof id === "string")
      );
    });
    fc.assert(damaged, SEEDED);
  });

  test.for([
    ["inflates past the limit", { ...marker, kept: ["x".repeat(5_000_000)] }],
    ["leads out of the repository", { kind: "tracking", scope: { name: "", prefix: "a/../../" } }],
  ])("a marker that %s is refused", ([, data]) => {
    expect(readMarker(encode(JSON.stringify(data)))).toBeUndefined();
  });

  test("a body holds as many whole entries as fit", () => {
    const sizes = [fc.nat(500), fc.integer({ min: 1, max: 70_000 })];
    const property = fc.property(...sizes, (count, size) => {
      const { length } = fitBody(count, (shown) => "x".repeat(shown * size));
      expect(length / size).toBe(Math.min(count, Math.floor(BODY_LIMIT / size)));
    });
    fc.assert(property, SEEDED);
  });
});

test("hunks hold exactly a patch's added and context lines", () => {
  const line = fc.constantFrom("a\n", "b\n", "@@ -1 +1 @@\n", "\r@@ -9 +9 @@\n");
  const file = fc.string({ unit: line, maxLength: 40, size: "max" });
  const property = fc.property(file, file, (before, after) => {
    const { hunks } = structuredPatch("a", "b", before, after, "", "", { context: 1 });
    const patch = hunks.flatMap(({ oldStart, oldLines, newStart, newLines, lines }) => [
      `@@ -${oldStart},${oldLines} +${newStart}${newLines === 1 ? "" : `,${newLines}`} @@`,
      ...lines,
    ]);
    const lines = after.split("\n");
    const covered = parseHunks(patch.join("\n")).flatMap(({ first, last }) =>
      lines.slice(first - 1, last),
    );
    const shown = hunks.flatMap((hunk) => hunk.lines).filter((text) => !text.startsWith("-"));
    expect(covered).toEqual(shown.map((text) => text.slice(1)));
  });
  fc.assert(property, SEEDED);
});

const exhausted = (reset) => ({ "x-ratelimit-remaining": "0", "x-ratelimit-reset": reset });

test.for([
  [403, "secondary rate limit", { "retry-after": "7" }, 1, 7],
  [403, "API rate limit exceeded", exhausted("130"), 1, 30],
  [403, "API rate limit exceeded", exhausted("3000"), 1, undefined],
  [429, "Too many", {}, 2, 120],
  [200, "RATE_LIMITED", {}, 1, 60],
  [422, "Validation Failed: abuse", {}, 1, 60],
  [429, "Too many", { "retry-after": "1" }, 4, undefined],
  [403, "Resource not accessible by integration", {}, 1, undefined],
  [502, "Bad Gateway", {}, 1, undefined],
])("a creation refused with %i %s %j on attempt %i waits %s s", (row) => {
  const [status, text, headers, attempt, seconds] = row;
  const error = new GitHubError("a request", "contents: write", { status, text, headers });
  expect(retryDelay(error, { attempt, repeatable: false, now: 100_000 })).toBe(seconds);
});
