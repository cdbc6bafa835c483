import { expect, test } from "vitest";
import { layerFaults } from "../../scripts/layers.js";

test.for([
  ["rules/a.ts", 'import { b } from "../edit/b.ts";', "features meet only in commands"],
  ["rules/x/a.ts", 'import type {\n  B,\n} from "../../commands/b.ts";', "commands lies above it"],
  ["domain/a.ts", 'export { b } from "../system/b.ts";', "system lies above it"],
  ["languages/a.ts", 'const b = await import(\n  "../rules/b.ts"\n);', "rules lies above it"],
  ["entry/a.ts", 'import "../../test/b.js";', "outside src/"],
  ["commands/a.ts", 'import { Octokit } from "@octokit/rest";', "only github may"],
  ["github/a.ts", 'import * as core from "@actions/core";', "only entry may"],
  ["entry/pi/a.ts", 'import { Agent } from "@earendil-works/pi-agent-core";', "only agents may"],
  ["report/a.ts", 'process.stdout.write("a");', "only entry may"],
])("the import check refuses %s with %j", ([path, source, fault]) => {
  expect(layerFaults(path, source)).toEqual([expect.stringContaining(fault)]);
});
