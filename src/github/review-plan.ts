import type { TestId } from "../domain/ids.ts";
import { promisesOf } from "../domain/promises.ts";
import { contentHash } from "../system/hash.ts";
import { type Conversation, ofKind, type Posted, type Thread } from "./conversation.ts";
import { insideOneHunk, type LineRange } from "./hunks.ts";
import { fitBody, type MarkerOf, type Scope, sameScope, withMarker } from "./markers.ts";
import { filesOf, findingsOf, idOf, isKept } from "./memory.ts";
import { closedText, keptText, type LinkTo, type Offer, threadText } from "./proposal-text.ts";
import { summaryText } from "./summary-text.ts";

type OwnThread = Thread<MarkerOf<"thread">>;

/** What one scope has on a pull request already. */
export type Board = { scope: Scope; threads: OwnThread[]; summary?: Posted<MarkerOf<"summary">> };

/** Lines that take the place of `range`. */
export type Block = { range: LineRange; lines: readonly string[] };

type Placement = {
  threaded: { offer: Offer; thread: OwnThread }[];
  /** Never shown before, so they may get a thread. */
  fresh: Offer[];
  room: number;
};

export type NewThread = { offer: Offer; path: string; range: LineRange; body: string };
export type ThreadUpdate = { thread: OwnThread; body: string; closes: boolean };

export function boardOf({ threads, comments }: Conversation, scope: Scope): Board {
  const inScope = ({ marker }: { marker: { scope: Scope } }) => sameScope(marker.scope, scope);
  return {
    scope,
    threads: ofKind("thread", threads).filter(inScope),
    summary: ofKind("summary", comments).find(inScope),
  };
}

/** Whatever was said once stays where it was said, so that a push notifies nobody of it again. */
export function placeOffers(offers: readonly Offer[], board: Board, maxThreads: number): Placement {
  const open = new Map(openThreads(board).map((one) => [idOf(one.marker.proposal), one]));
  const listed = board.summary?.marker.proposals ?? [];
  const said = new Set([...everThreaded(board), ...listed.map(idOf)]);
  const threaded = offers.flatMap((offer) => {
    const thread = open.get(idOf(offer.proposal));
    return thread ? [{ offer, thread }] : [];
  });
  const room = Math.max(0, maxThreads - threaded.length);
  const fresh = room > 0 ? offers.filter(({ proposal }) => !said.has(idOf(proposal))) : [];
  return { threaded, fresh, room };
}

/**
 * Whether another scope has a block on a file that the offer edits or relies on. One project may
 * lie inside another, and neither's plan knows of the other's.
 */
export function isContested({ threads }: Conversation, scope: Scope, { proposal }: Offer): boolean {
  const files = new Set(filesOf(scope.prefix, proposal));
  return ofKind("thread", threads)
    .filter(({ marker, hasBlock }) => hasBlock && !sameScope(marker.scope, scope))
    .flatMap(({ marker }) => filesOf(marker.scope.prefix, marker.proposal))
    .some((path) => files.has(path));
}

/** The first line of the offer's tests that can take a comment. */
export function anchorOf({ proposal }: Offer, hunks: readonly LineRange[]): LineRange | undefined {
  const { path } = proposal.findings[0];
  for (const { startLine, endLine } of proposal.findings.filter((one) => one.path === path)) {
    const hunk = hunks.find(({ first, last }) => first <= endLine && startLine <= last);
    const line = hunk && Math.max(hunk.first, startLine);
    if (line) return { first: line, last: line };
  }
  return undefined;
}

export function planThread(
  { offer, anchor, hunks }: { offer: Offer; anchor: LineRange; hunks: readonly LineRange[] },
  { scope, linkTo, block }: { scope: Scope; linkTo: LinkTo; block?: Block },
): NewThread {
  const fitting = block && insideOneHunk(block.range, hunks) ? block : undefined;
  return {
    offer,
    path: scope.prefix + offer.proposal.findings[0].path,
    range: fitting?.range ?? anchor,
    body: openThread(scope, offer, threadText(offer, linkTo, fitting?.lines)).body,
  };
}

/**
 * Rewrites the open threads that changed. A kept or closed one loses its suggestion block, since
 * accepting that could remove what a newer proposal relies on.
 */
export function planUpdates(
  board: Board,
  now: {
    threaded: Placement["threaded"];
    blocks: ReadonlyMap<Offer, Block>;
    kept: ReadonlySet<TestId>;
    exists(test: TestId): boolean;
    /** Proposal ids, each with the commit that applied it. */
    applied: ReadonlyMap<string, string>;
    linkTo: LinkTo;
  },
): ThreadUpdate[] {
  return openThreads(board).flatMap((thread): ThreadUpdate[] => {
    const { marker } = thread;
    const { scope, proposal } = marker;
    const offer = now.threaded.find((one) => one.thread === thread)?.offer;
    if (!offer) {
      const appliedIn = now.applied.get(idOf(proposal));
      // Accepting a suggestion resolves its thread too, and that is no wish to keep the test.
      const isIntact = !appliedIn && proposal.findings.every(({ test }) => now.exists(test));
      const body =
        isIntact && isKept(now.kept, scope, proposal)
          ? withMarker({ ...marker, state: "kept" }, keptText(proposal))
          : withMarker({ ...marker, state: "closed" }, closedText(proposal, appliedIn));
      return [{ thread, body, closes: true }];
    }
    return planRewrite({ offer, thread }, now.linkTo, now.blocks.get(offer));
  });
}

/** Empty if the thread shows the offer that way already. */
export function planRewrite(
  { offer, thread }: Placement["threaded"][number],
  linkTo: LinkTo,
  block?: Block,
): ThreadUpdate[] {
  const { marker, range } = thread;
  // A thread cannot be moved, and its block replaces exactly the lines that it is on.
  const isInPlace = block?.range.first === range?.first && block?.range.last === range?.last;
  const text = threadText(offer, linkTo, isInPlace ? block?.lines : undefined);
  const { body, digest } = openThread(marker.scope, offer, text);
  return digest === marker.digest ? [] : [{ thread, body, closes: false }];
}

/** The summary's new body. Undefined if it says that already, or there is nothing to say. */
export function planSummary(
  board: Board,
  now: {
    inline: readonly Offer[];
    listed: readonly Offer[];
    note: string;
    linkTo: LinkTo;
    exists(test: TestId): boolean;
  },
): string | undefined {
  const { scope, summary } = board;
  if (!summary && now.inline.length + now.listed.length === 0) return undefined;
  const threaded = [
    ...new Set([...everThreaded(board), ...now.inline.map(({ proposal }) => idOf(proposal))]),
  ];
  const carriedOut = summary?.marker.promises?.filter(({ covers }) => !now.exists(covers)) ?? [];
  let digest = "";
  const body = fitBody(now.listed.length, (shown) => {
    const listed = now.listed.slice(0, shown);
    const text = summaryText({ ...now, scope, listed, leftOut: now.listed.length - shown });
    const proposals = listed.map(({ proposal }) => proposal);
    const offered = [...now.inline.map(({ proposal }) => proposal), ...proposals];
    const promises = [...carriedOut, ...promisesOf(findingsOf(offered))];
    digest = digestOf(text + JSON.stringify(promises), listed);
    return withMarker(
      { kind: "summary", scope, proposals, threaded, promises, note: now.note, digest },
      text,
    );
  });
  return summary?.marker.digest === digest && !summary.editedBy ? undefined : body;
}

function everThreaded({ threads, summary }: Board): string[] {
  return [
    ...(summary?.marker.threaded ?? []),
    ...threads.map(({ marker }) => idOf(marker.proposal)),
  ];
}

/** A thread that someone else edited is theirs now. */
function openThreads({ threads }: Board): OwnThread[] {
  return threads.filter(({ marker, editedBy }) => marker.state === "open" && !editedBy);
}

function openThread(scope: Scope, offer: Offer, text: string) {
  const digest = digestOf(text, [offer]);
  const { proposal } = offer;
  return {
    digest,
    body: withMarker({ kind: "thread", scope, state: "open", proposal, digest }, text),
  };
}

/** Links name the head commit, and a new commit alone is no reason to edit a comment. */
function digestOf(text: string, offers: readonly Offer[]): string {
  const versions = offers.map(({ proposal }) => proposal.since);
  return contentHash(`${text.replace(/\/blob\/[^)\s]*\)/g, "")}${versions}`);
}
