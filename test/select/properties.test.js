import { readFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync, gzipSync } from "node:zlib";
import fc from "fast-check";
import { expect, test } from "vitest";
import { groupLines, runsOfUnits, unitsOf } from "../../src/domain/line-groups.ts";
import { createWordSearch, vocabularyOf } from "../../src/select/flow/word-search.ts";
import { combine } from "../../src/select/map/combine.ts";
import { decodeMap, encodeMap } from "../../src/select/map/store.ts";
import { createRepo } from "../support/repo.js";
import { edited, program, render } from "./programs.js";
import { outcomesOf } from "./support.js";

const SEED = Number(process.env.SEED ?? 7);
const CONFTEST = `import os, pytest
@pytest.fixture
def log(request):
    with open(os.environ["VALUES"], "a") as values:
        yield lambda value: print(request.node.nodeid, value, file=values)
`;

test("over a series of random edits, every test that would see another value runs", async (t) => {
  const packages = fc
    .sample(program, { seed: SEED, numRuns: 30 })
    .map((each, index) => render(`p${index}`, each));
  const picks = fc.sample(fc.array(fc.nat(), { minLength: 3, maxLength: 3 }), {
    seed: SEED,
    numRuns: 30,
  });
  const filesAfter = (round) =>
    Object.assign(
      {},
      ...packages.map((files, index) => edited(files, picks[index].slice(0, round))),
    );
  const repo = createRepo(t, { "conftest.py": CONFTEST, ...filesAfter(0) });
  const valuesOf = async (name, run) => {
    repo.env.VALUES = join(repo.scratch, name);
    await run();
    return new Set(readFileSync(repo.env.VALUES, "utf8").trim().split(/\r?\n/));
  };
  let before = await valuesOf("recorded", () => repo.cli("record"));

  for (const round of [1, 2, 3]) {
    repo.write(filesAfter(round));
    const now = await valuesOf(`full ${round}`, () => repo.pytest());
    const differing = [...now]
      .filter((line) => !before.has(line))
      .map((line) => line.split(" ")[0]);
    const { ran } = await outcomesOf(repo, "test");

    expect(differing.length).toBeGreaterThan(20);
    expect(differing.filter((id) => !ran.includes(id))).toEqual([]);
    expect(ran.length).toBeLessThan(now.size / 2);
    before = now;
  }
});

test("grouping lines loses no unit and invents none", () => {
  const table = fc.array(fc.array(fc.nat(40), { minLength: 1 }));
  const roundTrip = fc.property(table, (unitsByLine) => {
    const groups = groupLines(unitsByLine.map(runsOfUnits).entries());
    const restored = unitsByLine.map((_, line) =>
      unitsOf(groups.find(([lines]) => lines.includes(line))),
    );
    expect(restored).toEqual(unitsByLine.map((units) => [...new Set(units)].sort((a, b) => a - b)));
  });
  fc.assert(roundTrip, { seed: SEED });
});

test("a refreshed map keeps who ran each line, and marks a line that a test no longer runs", () => {
  const names = fc.uniqueArray(fc.constantFrom(..."abcdefgh"), { minLength: 1 });
  const lines = fc.array(fc.uniqueArray(fc.nat(7)), { minLength: 4, maxLength: 4 });
  const partOf = (tests, byLine, keeps) => {
    const own = ["session", "retired"].map((kind) => ({ kind, name: "" }));
    const runners = byLine.map((picks) => picks.filter((pick) => pick < tests.length));
    const runs = runners.map((picks, line) => [line, runsOfUnits(picks.map((pick) => pick + 2))]);
    return {
      units: [...own, ...tests.map((name) => ({ kind: "test", name }))],
      groupsOf: () => groupLines(runs.filter(([, each]) => each.length > 0)),
      keeps,
      on: (line) => runners[line].map((pick) => tests[pick]),
    };
  };
  const holds = fc.property(names, lines, names, lines, (was, wasOn, rerun, nowOn) => {
    const old = partOf(was, wasOn, ({ name }) => !rerun.includes(name));
    const fresh = partOf(rerun, nowOn, () => true);
    const { units, groupsOf } = combine([old, fresh]);
    for (const line of wasOn.keys()) {
      const group = groupsOf("m.py").find(([each]) => each.includes(line)) ?? [[], []];
      const now = [...old.on(line).filter((name) => !rerun.includes(name)), ...fresh.on(line)];
      const lost = old.on(line).some((name) => !now.includes(name)) ? ["retired"] : [];

      expect(
        unitsOf(group)
          .map((index) => units[index].name || units[index].kind)
          .sort(),
      ).toEqual([...now, ...lost].sort());
    }
  });
  fc.assert(holds, { seed: SEED, numRuns: 300 });
});

test("a damaged map is refused, and one that was edited by hand never crashes its reader", async (t) => {
  const repo = createRepo(t, { "test_a.py": "def test_a():\n    assert 'é'\n" });
  await repo.cli("record");
  const stored = readFileSync(join(repo.root, ".tests-diet/map.bin"));
  const content = gunzipSync(stored);
  const overwrite = (bytes, at, value) =>
    Buffer.from(bytes).fill(value, at % bytes.length, (at % bytes.length) + 1);

  const damage = fc.property(fc.nat(), fc.nat(255), (at, value) => {
    expect(decodeMap(stored.subarray(0, at % stored.length))).toBeUndefined();
    const flipped = decodeMap(overwrite(stored, at, value));
    if (flipped) expect(gunzipSync(encodeMap(flipped))).toEqual(content);
    expect(() => decodeMap(gzipSync(overwrite(content, at, value)))).not.toThrow();
  });
  fc.assert(damage, { seed: SEED, numRuns: 300 });
});

test("the search skips comments and docstrings, and never code or another string", () => {
  const idle = [
    "# it's WORD\n",
    'def f():\n    """WORD \\""" #"""\n',
    "class C:\r\n    r'''WORD'''\r\n",
  ];
  const live = [
    "x = WORD\n",
    "x = '#' + WORD\n",
    'x = (\n    """WORD"""\n)\n',
    'x = f"{y["#"]}" + WORD\n',
    'def g():\n    """WORD""".strip()\n',
    'def h():\n    f"""{WORD}"""\n',
    "x = 'a\\\n# WORD'\n",
  ];
  const finds = fc.property(fc.array(fc.constantFrom(...idle, ...live)), (pieces) => {
    const text = pieces.join("");
    const search = createWordSearch(
      () => new Map([["m.py", vocabularyOf(text)]]),
      () => text,
    );
    const found = search("WORD")[0]?.offsets ?? [];
    const offsetOf = (index) =>
      pieces.slice(0, index).join("").length + pieces[index].indexOf("WORD");
    const wanted = pieces.flatMap((piece, index) => (live.includes(piece) ? offsetOf(index) : []));

    expect(found).toEqual(wanted);
  });
  fc.assert(finds, { seed: SEED });
});
