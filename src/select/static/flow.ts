import type { ProjectPath } from "../../domain/ids.ts";
import type { Change } from "../../domain/selection.ts";
import type { Graph, GraphNode } from "./graph.ts";

/** A change, and the nodes that it marks to begin with. */
export type Seed = { change: Change; nodes: readonly GraphNode[] };

export type Reach = {
  /** The nearest change that reaches this file, if any does. */
  changeOf(node: string): Change | undefined;
  /** The steps from that change to the file. */
  chainTo(node: string): string[];
};

type Mark = { change: Change; how?: string; cause?: GraphNode };

const VERBS = { added: "was added", modified: "changed", deleted: "was deleted" };

export function describeChange({ path, kind }: Change): string {
  return `${path} ${VERBS[kind]}`;
}

export function flow(graph: Graph, seeds: readonly Seed[]): Reach {
  const marks = new Map<GraphNode, Mark>(seeds.map(({ change }) => [change.path, { change }]));
  for (const { change, nodes } of seeds)
    for (const node of nodes) if (!marks.has(node)) marks.set(node, { change });
  // A Map's iterator also visits what is added meanwhile, which makes this breadth first.
  for (const [node, { change }] of marks) {
    for (const { dependent, how } of graph.dependents.get(node) ?? [])
      if (!marks.has(dependent)) marks.set(dependent, { change, how, cause: node });
  }

  /** The file behind a group, or behind a stand-in for any file. */
  function fileOf(node: GraphNode, mark: Mark): ProjectPath {
    if (typeof node !== "string") return String(mark.cause);
    return mark.cause ? node : mark.change.path;
  }

  function chainTo(end: string): string[] {
    const steps: string[] = [];
    let node: GraphNode = end;
    for (let mark = marks.get(end); mark; ) {
      const { change, how, cause } = mark;
      const next = cause && marks.get(cause);
      if (!next) steps.push(describeChange(change));
      else if (how) steps.push(`${node} ${how} ${fileOf(cause, next)}`);
      node = cause ?? node;
      mark = next || undefined;
    }
    return steps.reverse();
  }

  return { changeOf: (node) => marks.get(node)?.change, chainTo };
}
