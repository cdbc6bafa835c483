import { join } from "node:path";
import { expect, test } from "vitest";
import { judging, useModel } from "../support/model-server.js";
import { CHECKOUT } from "../support/paths.js";
import { needProgram } from "../support/programs.js";
import { createRepo, run } from "../support/repo.js";
import { CASES, deleteTests } from "./support.js";

function inFolders(version) {
  return Object.fromEntries(
    CASES.flatMap((one) =>
      Object.entries(one[version]).map(([path, text]) => [`${one.name}/${path}`, text]),
    ),
  );
}

test("a model's deletions reach the files in every language, and nothing else changes", async (t) => {
  const repo = createRepo(t, inFolders("before"));
  const wanted = CASES.flatMap(({ name, deleted, refused }) =>
    [...deleted, ...refused].map((test) => `${name}::${test}`),
  );
  const isWanted = (id) => wanted.includes(id.replace(/\/.*?::/, "::"));
  await useModel(
    t,
    repo,
    judging((id) => (isWanted(id) ? { action: "delete" } : undefined)),
  );

  expect(await repo.cli("audit")).toMatchObject({ code: 0 });
  expect(await repo.cli("delete", "--all")).toMatchObject({ code: 0 });

  const after = inFolders("after");
  const onDisk = Object.keys(after).map((path) => [
    path,
    repo.exists(path) ? repo.read(path) : null,
  ]);
  expect(Object.fromEntries(onDisk)).toEqual(after);
});

test("--match and --case-start add a language", async (t) => {
  const repo = createRepo(t, {
    "checks/a.sh": "# suite\ncheck_sums() {\n  true\n}\n",
    "checks/b.sh": "check_other() {\n  true\n}\n",
  });

  const flags = ["--match", "checks/*.sh:^# suite", "--case-start", "^(check_\\w+)"];
  const { stdout } = await repo.cli("plan", "--json", ...flags);

  expect(JSON.parse(stdout).files).toMatchObject([
    {
      path: "checks/a.sh",
      language: "custom",
      cases: [{ name: "check_sums", startLine: 2, endLine: 4 }],
    },
  ]);
});

const TSC = join(CHECKOUT, "node_modules", "typescript", "bin", "tsc");

test.for([
  ["go", "go", "vet ./..."],
  ["rust", "rustc", "--test --edition=2021 --emit=metadata -D warnings src/lib.rs"],
  ["typescript", "node", "--noEmit --noUnusedLocals --lib es5 parser.test.ts", TSC],
])(
  "the strictest %s build passes after deletions",
  async ([name, program, flags, ...script], t) => {
    const { before, deleted } = CASES.find((one) => one.name === name);
    const { files } = await deleteTests(before, (test) => deleted.includes(test.name));
    const repo = createRepo(t, before);
    repo.write(files);

    const build = await run(needProgram(t, program), [...script, ...flags.split(" ")], {
      cwd: repo.root,
    });

    expect(build).toEqual({ code: 0, stdout: "", stderr: "" });
  },
);
