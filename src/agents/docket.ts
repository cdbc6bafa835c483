import type { Settings } from "../config/schema.ts";
import type { ProjectPath } from "../domain/ids.ts";
import type { Assignment, Group } from "./groups.ts";

/** The files that one agent still owes, and the limits on how long it may take over them. */
export type Docket = {
  open: ReadonlyMap<ProjectPath, Assignment>;
  /** Why, for each file that will get no report. */
  givenUp: ReadonlyMap<ProjectPath, string>;
  accept(path: ProjectPath): void;
  /** `rejected` has the path of each report that failed in this turn. */
  endTurn(turn: { calledTools: boolean; rejected: readonly ProjectPath[] }): void;
  giveUpAll(reason: string): void;
};

export function createDocket(group: Group, { maxRejections, maxIdleTurns }: Settings): Docket {
  const open = new Map(group.assignments.map((assignment) => [assignment.file.path, assignment]));
  const givenUp = new Map<ProjectPath, string>();
  const rejections = new Map<ProjectPath, number>();
  let openBefore = open.size;
  let idleTurns = 0;
  let proseTurns = 0;

  const giveUp = (path: ProjectPath, reason: string): void => {
    if (open.delete(path)) givenUp.set(path, reason);
  };
  const giveUpAll = (reason: string): void => {
    for (const path of open.keys()) giveUp(path, reason);
  };

  return {
    open,
    givenUp,
    giveUpAll,
    accept(path) {
      open.delete(path);
    },
    endTurn({ calledTools, rejected }) {
      idleTurns = open.size < openBefore ? 0 : idleTurns + 1;
      proseTurns = calledTools ? 0 : proseTurns + 1;
      // A report that names no open file counts against the one that is due next.
      const [next = ""] = open.keys();
      const blamed = rejected.map((path) => (open.has(path) || idleTurns === 0 ? path : next));
      for (const path of new Set(blamed)) {
        rejections.set(path, (rejections.get(path) ?? 0) + 1);
        if (rejections.get(path) === maxRejections)
          giveUp(path, `The model's report was rejected ${maxRejections} times.`);
      }
      if (proseTurns >= maxRejections) giveUpAll("The model answered in prose and gave no report.");
      if (idleTurns >= maxIdleTurns)
        giveUpAll(`The model delivered nothing in ${maxIdleTurns} turns.`);
      openBefore = open.size;
    },
  };
}
