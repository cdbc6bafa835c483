import type { Project } from "../config/project.ts";
import { joinShards } from "../select/map/refresh.ts";
import { encodeMap, MAP_FILE, readMap } from "../select/map/store.ts";
import { statePath, writeAtomically } from "../system/storage.ts";

/** Makes the project's map of its shards' maps. False, with nothing written, if one is lacking. */
export async function mergeMaps(project: Project, files: readonly string[]): Promise<boolean> {
  const map = joinShards(files.flatMap((file) => readMap(file) ?? []));
  if (map) writeAtomically(statePath(project.stateDir, MAP_FILE), encodeMap(map));
  return map !== undefined;
}
