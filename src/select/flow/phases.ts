import { memoizeWeakly } from "../../domain/memo.ts";
import type { World } from "./world.ts";

/** The units that are over before the first test starts: start-up, collection and their imports. */
export const earlyUnitsOf = memoizeWeakly((world: World): ReadonlySet<number> => {
  const { units } = world.map;
  const early = new Set<number>();
  for (const [index, { kind }] of units.entries())
    if (kind === "session" || kind === "collection") early.add(index);
  for (const index of early) {
    const { loads = [], holds = [] } = units[index] ?? {};
    for (const path of [...loads, ...holds]) {
      if (isRunAgain(world, path)) continue;
      for (const statement of world.unitsBy("statementsIn", path)) early.add(statement);
    }
  }
  return early;
});

/** A test that reloads a module, or runs it as a script, shares its statements' units. */
function isRunAgain(world: World, path: string): boolean {
  return [...world.unitsBy("loads", path), ...world.unitsBy("holds", path)].some((index) =>
    isTestTime(world, index),
  );
}

export function isTestTime({ map }: World, unit: number): boolean {
  const kind = map.units[unit]?.kind;
  return kind === "test" || kind === "fixture" || kind === "retired";
}
