import { chmodSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { Refused } from "../support/github/index.js";
import { APPLY, modelInputs, REVIEW, reviewedPull } from "../support/github/reviewed.js";
import {
  adding,
  CART,
  DISCOUNT_AGAIN,
  dropsTypeCheck,
  idIn,
  pyTest,
  SHOP,
  SUBTOTAL_AGAIN,
  SUBTOTAL_IS_INT,
} from "../support/github/shop.js";
import { judging } from "../support/model-server.js";

const TWO_COPIES = adding(SUBTOTAL_AGAIN, DISCOUNT_AGAIN);

describe.concurrent("/tests-diet apply", () => {
  test("makes one commit after an unrelated push and a 502, and is safe to repeat", async (t) => {
    const { hub, pull, command } = await reviewedPull(t, TWO_COPIES);
    pull.push({ [CART]: `# Moves every line.\n${pull.read(CART)}` });
    const parent = pull.head();
    hub.server.intercept("graphql/Commit", async (normal) => {
      await normal();
      throw new Refused(502, "Bad Gateway");
    });

    const run = await hub.run(pull.comment("writer", "  /Tests-Diet  APPLY "), APPLY);

    const [summary, asked, answer] = pull.comments();
    expect(run.calls[0]).toBe("reactions/create-for-issue-comment");
    expect(asked.reactions).toHaveLength(1);
    expect(answer.body).toContain(`Applied 2 proposals in ${run.outputs.commit}`);
    expect(hub.store.git(["rev-list", `${parent}..${pull.head()}`])).toBe(run.outputs.commit);
    expect(pull.read(CART)).toBe(`# Moves every line.\n${SHOP[CART]}`);
    expect(pull.threads().map(({ resolved }) => resolved)).toEqual([true, true]);
    expect(summary.body).toContain("no open proposals");

    expect(await command("/tests-diet apply")).toContain("Nothing was applied");
    expect(pull.head()).toBe(run.outputs.commit);
  });

  test("takes one thread's proposal as a reply, and an unmeasured one only by id", async (t) => {
    const { inputs } = await modelInputs(t, judging(dropsTypeCheck));
    const changes = adding(SUBTOTAL_IS_INT, SUBTOTAL_AGAIN, DISCOUNT_AGAIN);
    const { hub, pull, command } = await reviewedPull(t, changes, { inputs });
    const [first, , judged] = pull.threads();
    expect(judged.body).toContain("Plain `/tests-diet apply` leaves this");

    await hub.run(pull.reply(first, "writer", "/tests-diet apply"), APPLY);
    expect(first.replies.at(-1).body).toContain("Applied 1 proposal");
    expect(pull.read(CART)).toBe(SHOP[CART] + SUBTOTAL_IS_INT + DISCOUNT_AGAIN);

    expect(await command("/tests-diet apply")).toContain("That leaves 1 proposal");
    await command(`/tests-diet apply ${idIn(judged).toUpperCase()}`);
    expect(pull.read(CART)).toBe(SHOP[CART]);
  });

  test("never lets a later review remove the test that an applied deletion relied on", async (t) => {
    const seven = (name) => pyTest(name, "assert subtotal([7]) == 7");
    const { hub, pull, command } = await reviewedPull(t, adding(seven("test_a"), seven("test_b")), {
      inputs: { "max-comments": 0 },
    });
    await command("/tests-diet apply");
    const { model, inputs } = await modelInputs(
      t,
      judging(() => ({ action: "delete" })),
    );

    const review = await hub.run(pull.event(), { ...REVIEW, ...inputs });

    expect(model.requests[0].wanted).toEqual({ [CART]: ["test_a"] });
    expect(review.outputs.findings).toBe("0");
  });

  test("does not let a project and one inside it each delete the other's cover", async (t) => {
    const twin = `from shop.cart import subtotal\n${pyTest("test_seven", "assert subtotal([7]) == 7")}`;
    const inApi = (files) =>
      Object.fromEntries(Object.entries(files).map(([path, text]) => [`api/${path}`, text]));
    const twins = inApi({ "tests/test_a.py": twin, "tests/test_b.py": twin });
    // The outer project keeps the second twin, and the inner one the first.
    const files = { ...inApi(SHOP), "tests-diet.config.json": '{ "keep": ["test_b.py"] }' };
    const { hub, pull, command } = await reviewedPull(t, twins, { files });
    await hub.run(pull.event(), { ...REVIEW, root: "api" });
    expect(pull.threads().map(({ path }) => path)).toEqual(Object.keys(twins));

    const answer = await command("/tests-diet apply");

    expect(hub.store.git(["diff", "--name-only", "main", pull.head()])).toBe("api/tests/test_b.py");
    expect(answer).toMatch(/Not applied:\s+- .*another project/);
  });

  test("lets no test's name close an issue from the commit message", async (t) => {
    const { inputs } = await modelInputs(
      t,
      judging(() => ({ action: "delete" })),
    );
    const title = "fixes GH-7 and closes https://github.localhost/acme/shop/issues/8";
    const changes = { "a.test.js": `test("${title}", () => {});\n` };
    const { hub, pull, command } = await reviewedPull(t, changes, { inputs });

    await command("/tests-diet apply all");

    const message = hub.store.git(["log", "-1", "--format=%B", pull.head()]);
    expect(message).toContain("- Delete a.test.js::fixes");
    expect(message).not.toMatch(/GH-7|issues\/8/);
  });

  test("keeps an executable file's mode, BOM and line ends", async (t) => {
    const windows = (text) => `\ufeff${text.replaceAll("\n", "\r\n")}`;
    const { hub, pull, command } = await reviewedPull(t, (repo) => {
      repo.write({ [CART]: windows(SHOP[CART] + SUBTOTAL_AGAIN) });
      chmodSync(join(repo.root, CART), 0o755);
      repo.git("add", "--chmod=+x", CART);
    });
    await command("/tests-diet apply");
    expect(pull.read(CART)).toBe(windows(SHOP[CART]));
    expect(hub.store.git(["ls-tree", pull.head(), CART])).toMatch(/^100755/);
  });

  test("checks again when the head moves, and refuses the test that changed", async (t) => {
    const { hub, pull, command } = await reviewedPull(t, TWO_COPIES);
    const changed = DISCOUNT_AGAIN.replace("10) == 900", "0) == 1000");
    hub.server.intercept("graphql/Commit", (normal) => {
      pull.push(adding(SUBTOTAL_AGAIN, changed));
      return normal();
    });
    expect(await command("/tests-diet apply")).toMatch(
      /Not applied:\s+- .*test_discount_again.* changed/,
    );
    expect(pull.read(CART)).toBe(SHOP[CART] + changed);
  });

  test("refuses non-writers, and forged, edited and later proposals", async (t) => {
    const { hub, pull, command } = await reviewedPull(t, TWO_COPIES);
    const head = pull.head();
    const [forged, edited] = pull.threads();
    expect(await command("/tests-diet apply", "outsider")).toContain("needs write access");
    expect(await command("/tests-diet apply", "Copilot")).toContain("needs write access");

    const early = pull.comment("writer", "/tests-diet apply");
    early.payload.comment.created_at = "2020-01-01T00:00:00Z";
    await hub.run(early, APPLY);
    expect(pull.comments().at(-1).body).toContain("proposed after your command");

    forged.author = "outsider";
    edited.editor = "writer";
    const answer = await command(`/tests-diet apply ${idIn(forged)} ${idIn(edited)}`);
    expect(answer).toContain(`\`${idIn(forged)}\` is not an open proposal`);
    expect(answer).toContain("`writer` edited the comment");
    expect(pull.head()).toBe(head);
  });

  test.for([
    ["a fork", { fork: true }, "is in a fork"],
    ["a protected branch", { protect: true }, "is protected"],
    [
      "a token that cannot commit",
      { permissions: { contents: "read", "pull-requests": "write" } },
      "Add `contents: write`",
    ],
  ])("offers a patch that git applies for %s", async ([, setUp, reason], t) => {
    const { fork, protect, ...job } = setUp;
    const { hub, pull, command } = await reviewedPull(t, TWO_COPIES, { fork });
    if (protect) hub.store.protectedBranches.add(pull.record.branch);

    const answer = await command("/tests-diet apply", "writer", job);

    expect(answer).toContain(reason);
    hub.repo.write({ "offered.patch": /```diff\n([\s\S]*)```/.exec(answer)[1] });
    hub.repo.git("apply", "offered.patch");
    expect(hub.repo.read(CART)).toBe(SHOP[CART]);
  });
});

test.concurrent("/tests-diet keep holds through later pushes, with an App's token", async (t) => {
  const app = { login: "diet-app[bot]" };
  const { hub, pull, command } = await reviewedPull(t, { "README.md": "Hi" });
  const inputs = { ...REVIEW, "max-comments": 1 };
  await hub.run(pull.push(TWO_COPIES), inputs, app);
  const [summary] = pull.comments();
  const listedId = /Why (\w+)/.exec(summary.body)[1];

  await hub.run(
    pull.reply(pull.threads()[0], "writer", `/tests-diet keep ${listedId}`),
    APPLY,
    app,
  );
  await hub.run(pull.push({ "README.md": "Hello" }), inputs, app);
  expect(summary.body).toContain("1 proposal for");

  await command("/tests-diet apply all", "owner", app);
  expect(pull.read(CART)).toBe(SHOP[CART] + DISCOUNT_AGAIN);
});

test.concurrent("an unknown command gets help, and a quoted or edited one nothing", async (t) => {
  const { hub, pull, command } = await reviewedPull(t, TWO_COPIES);
  expect(await command("/tests-diet aply", "outsider")).toMatch(
    /`aply` is not a command[\s\S]*`\/tests-diet keep ID/,
  );
  const edited = pull.comment("writer", "/tests-diet apply");
  edited.payload.action = "edited";
  for (const event of [edited, pull.comment("writer", "> /tests-diet apply")]) {
    expect((await hub.run(event, APPLY)).calls).toEqual([]);
  }
});
