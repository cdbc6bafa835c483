import { existsSync, readFileSync } from "node:fs";
import { constants, gunzipSync, gzipSync } from "node:zlib";
import type { ProjectPath } from "../../domain/ids.ts";
import { LIMITS } from "../../domain/limits.ts";
import { RETIRED, SESSION, type TestMap } from "../../domain/test-map.ts";

export const MAP_FILE = "map.bin";
export const SHARD_MAP_FILE = "shard-map.bin";

const MAGIC = "tests-diet map 3\n";

/** Byte lengths; -1 stands for a part that was not kept. */
type SourceEntry = [path: ProjectPath, text: number, words: number, groups: number, calls: number];
type Header = Omit<TestMap, "hashes" | "sources"> & {
  hashes: [ProjectPath, string][];
  sources: SourceEntry[];
};

/** Gzipped, which also checks it: the magic line, a line of JSON, then each source's four parts. */
export function encodeMap(map: TestMap): Buffer {
  const parts: string[] = [];
  const sources = [...map.sources].map(([path, source]): SourceEntry => {
    const lengthOf = (part: string | undefined) => {
      parts.push(part ?? "");
      return part === undefined ? -1 : Buffer.byteLength(part);
    };
    return [
      path,
      lengthOf(source.text()),
      lengthOf(source.words()),
      lengthOf(JSON.stringify(source.groups())),
      lengthOf(JSON.stringify(source.calls())),
    ];
  });
  const header: Header = { ...map, hashes: [...map.hashes], sources };
  const content = Buffer.from(`${MAGIC}${JSON.stringify(header)}\n${parts.join("")}`);
  return gzipSync(content, { level: constants.Z_BEST_SPEED });
}

/** Undefined if the map is missing, damaged, too large or of another version. */
export function readMap(file: string): TestMap | undefined {
  return existsSync(file) ? decodeMap(readFileSync(file)) : undefined;
}

export function decodeMap(stored: Buffer): TestMap | undefined {
  try {
    const content = gunzipSync(stored, { maxOutputLength: LIMITS.storedBytes, chunkSize: 1 << 20 });
    if (content.toString("utf8", 0, MAGIC.length) !== MAGIC) return undefined;
    let cursor = content.indexOf("\n", MAGIC.length) + 1;
    const header: Header = JSON.parse(content.toString("utf8", MAGIC.length, cursor));
    const sources: TestMap["sources"] = new Map();
    const take = (length: number) => {
      const start = cursor;
      cursor += Math.max(length, 0);
      return () => (length < 0 ? undefined : content.toString("utf8", start, start + length));
    };
    for (const [path, textLength, wordsLength, groupsLength, callsLength] of header.sources) {
      const [text, words] = [take(textLength), take(wordsLength)];
      const [groups, calls] = [take(groupsLength), take(callsLength)];
      sources.set(path, {
        text,
        words,
        groups: () => JSON.parse(groups() ?? "[]"),
        calls: () => JSON.parse(calls() ?? "[]"),
      });
    }
    const map = { ...header, hashes: new Map(header.hashes), sources };
    return cursor === content.length && isWellFormed(map) ? map : undefined;
  } catch {
    return undefined;
  }
}

function isWellFormed(map: TestMap): boolean {
  const { units, environment } = map;
  const texts = [map.suiteFiles, map.outside, map.untracked, map.owed];
  return (
    units[SESSION]?.kind === "session" &&
    units[RETIRED]?.kind === "retired" &&
    units.every(
      ({ name, uses }) => isText(name) && (uses ?? []).every((index) => index in units),
    ) &&
    [...texts, ...map.modules, [...map.hashes.keys()]].every((list) => list.every(isText)) &&
    [
      map.invocation,
      map.fingerprints.pytest,
      environment.interpreter,
      ...Object.values(environment.packages),
    ].every(isText)
  );
}

function isText(value: unknown): boolean {
  return typeof value === "string";
}
