import type { Change } from "../../domain/selection.ts";
import type { Graph, GraphNode } from "./graph.ts";

/** A change, and the nodes that it marks to begin with. */
type Seed = { change: Change; nodes: readonly GraphNode[] };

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

  function chainTo(end: string): string[] {
    const trail: { node: GraphNode; mark: Mark }[] = [];
    for (let node: GraphNode | undefined = end; node; node = marks.get(node)?.cause) {
      const mark = marks.get(node);
      if (mark) trail.push({ node, mark });
    }
    const origin = trail.at(-1)?.mark.change;
    if (!origin) return [];
    // Groups and stand-ins have no `how`: each step names the file behind them.
    const steps = trail.filter(({ mark }) => mark.how).reverse();
    return [
      describeChange(origin),
      ...steps.map(
        ({ node, mark }, at) => `${node} ${mark.how} ${steps[at - 1]?.node ?? origin.path}`,
      ),
    ];
  }

  return { changeOf: (node) => marks.get(node)?.change, chainTo };
}
