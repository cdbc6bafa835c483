import { deflateRawSync, inflateRawSync } from "node:zlib";
import { z } from "zod";
import { findingSchema } from "../domain/finding.ts";

/** GitHub refuses a longer comment, review, issue or pull request body. */
export const BODY_LIMIT = 65_536;
const INFLATED_LIMIT = 4 * 1024 * 1024;

const OPENING = "<!-- tests-diet:1:";
/** Only the very start counts: further down, a comment holds code that anyone may have written. */
const MARKER = /^<!-- tests-diet:1:([\w+/=]+) -->/;

/** Whose comment this is, when several projects or interpreters share a pull request. */
const scopeSchema = z.object({
  name: z.string(),
  /** A `Project.prefix`. */
  prefix: z.string().refine((prefix) => !/^\/|[\\:]|(^|\/)\.\.\//.test(prefix)),
});

/** One deletion or repair, or the members of one merge. It takes its first finding's id. */
const proposalSchema = z.object({
  findings: z.tuple([findingSchema], findingSchema),
  /** Whether `/tests-diet apply` takes it without being told to. */
  plain: z.boolean(),
  /** When it was first shown, in seconds since 1970. A command cannot mean a later proposal. */
  since: z.number(),
});

/** Of the proposals that it shows, and of earlier ones whose tests are gone. Old markers have none. */
const promisesSchema = z
  .array(z.object({ keep: z.string(), covers: z.string(), succeeds: z.boolean().optional() }))
  .optional();

const markerSchema = z.discriminatedUnion("kind", [
  z.object({
    kind: z.literal("thread"),
    scope: scopeSchema,
    state: z.enum(["open", "kept", "closed"]),
    proposal: proposalSchema,
    digest: z.string(),
  }),
  z.object({
    kind: z.literal("summary"),
    scope: scopeSchema,
    proposals: z.array(proposalSchema),
    /** The ids of all that have had a thread. One that no longer holds may have been deleted. */
    threaded: z.array(z.string()).optional(),
    promises: promisesSchema,
    /** Markdown about the audit as a whole. */
    note: z.string(),
    digest: z.string(),
  }),
  z.object({
    kind: z.literal("reply"),
    to: z.number(),
    /** Test ids, counted from the repository's root. */
    kept: z.array(z.string()),
    /** What these relied on must stay, however often the pull request is reviewed again. */
    applied: z.array(z.object({ scope: scopeSchema, proposal: proposalSchema })),
  }),
  z.object({
    kind: z.literal("pruning"),
    scope: scopeSchema,
    proposals: z.array(proposalSchema),
    promises: promisesSchema,
  }),
  z.object({ kind: z.literal("tracking"), scope: scopeSchema }),
]);

export type Scope = z.infer<typeof scopeSchema>;
export type Proposal = z.infer<typeof proposalSchema>;
export type Marker = z.infer<typeof markerSchema>;
export type MarkerOf<Kind extends Marker["kind"]> = Extract<Marker, { kind: Kind }>;

export function withMarker(marker: Marker, text: string): string {
  return `${OPENING}${deflateRawSync(JSON.stringify(marker)).toString("base64")} -->\n${text}`;
}

export function hasMarker(body: string): boolean {
  return body.startsWith(OPENING);
}

/** Anyone can paste a marker, so the caller must also check who wrote the body. */
export function readMarker(body: string): Marker | undefined {
  const encoded = MARKER.exec(body)?.[1];
  if (encoded === undefined) return undefined;
  try {
    const json = inflateRawSync(Buffer.from(encoded, "base64"), {
      maxOutputLength: INFLATED_LIMIT,
    });
    return markerSchema.parse(JSON.parse(json.toString()));
  } catch {
    return undefined;
  }
}

export function sameScope(one: Scope, other: Scope): boolean {
  return one.name === other.name && one.prefix === other.prefix;
}

/** The body for as many of `count` entries as fit. `render` says how many it leaves out. */
export function fitBody(count: number, render: (shown: number) => string): string {
  let [fits, tooMany] = [0, count + 1];
  for (let shown = count; tooMany - fits > 1; shown = Math.floor((fits + tooMany) / 2)) {
    if (render(shown).length <= BODY_LIMIT) fits = shown;
    else tooMany = shown;
  }
  return render(fits);
}
