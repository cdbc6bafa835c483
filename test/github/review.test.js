import { describe, expect, test } from "vitest";
import { Refused, startGitHub } from "../support/github/index.js";
import { modelInputs, REVIEW, reviewedPull, warningsOf } from "../support/github/reviewed.js";
import {
  adding,
  CART,
  DISCOUNT_AGAIN,
  dropsTypeCheck,
  pyTest,
  SHOP,
  SUBTOTAL_AGAIN,
  SUBTOTAL_IS_INT,
} from "../support/github/shop.js";
import { judging } from "../support/model-server.js";

const writesOf = ({ calls }) => calls.filter((id) => /create|update|delete|Resolve/.test(id));
const hasBlock = ({ body }) => body.includes("```suggestion");

describe.concurrent("a review", () => {
  test("judges only touched tests, at the head's lines although the base moved them", async (t) => {
    const old = pyTest("test_old_copy", "assert discounted(1000, 10) == 900");
    const hub = await startGitHub(t, { ...SHOP, ...adding(old) });
    const pull = hub.openPull(adding(old, SUBTOTAL_AGAIN));
    hub.push({ [CART]: `# One.\n# Two.\n${SHOP[CART]}${old}` });

    const review = await hub.run(pull.event(), REVIEW);

    const [thread] = pull.threads();
    expect([pull.reviews(), pull.threads(), pull.comments()].map((all) => all.length)).toEqual([
      1, 1, 1,
    ]);
    expect(thread.body).toContain("**Delete `test_subtotal_again`.**");
    expect(thread.body).toContain(
      `[\`test_subtotal_adds_the_prices\`](http://github.localhost/acme/shop/blob/${pull.head()}/${CART}#L5-L6)`,
    );
    expect(thread.body).toContain("Grade **proven**");
    expect(pull.withSuggestions(CART, [thread])).toBe(SHOP[CART] + old);
    expect(review.outputs.findings).toBe("1");
    expect(review.calls.length).toBeLessThanOrEqual(15);
  });

  test("posts nothing when it has nothing to say", async (t) => {
    const { review } = await reviewedPull(t, adding(SUBTOTAL_IS_INT));
    expect(writesOf(review)).toEqual([]);
    expect(review.summary).toContain("no open proposals");
  });

  test("shows a diff where accepting every block would leave an empty class", async (t) => {
    const methods = [SUBTOTAL_AGAIN, DISCOUNT_AGAIN].map((code) =>
      code
        .slice(1)
        .replace("()", "(self)")
        .replace(/^(?=.)/gm, "    "),
    );
    const { pull } = await reviewedPull(t, adding("\n\nclass TestAgain:", ...methods));
    expect(pull.threads().map(hasBlock)).toEqual([true, false]);
    expect(pull.threads()[1].body).toContain("```diff");
  });

  test("shows a diff for a test that reaches outside the hunk", async (t) => {
    const long = (sum) =>
      pyTest("test_long", ...Array(6).fill("# Why."), `assert subtotal([250, 100]) == ${sum}`);
    const { pull, command } = await reviewedPull(t, adding(long(350)), {
      files: { ...SHOP, ...adding(long(351)) },
    });
    expect(pull.threads().map(hasBlock)).toEqual([false]);
    await command("/tests-diet apply");
    expect(pull.read(CART)).toBe(SHOP[CART]);
  });

  test("says five things inline, repeats nothing, and closes what no longer holds", async (t) => {
    const copies = [1, 2, 3, 4, 5, 6, 7].map((n) => SUBTOTAL_AGAIN.replace("again", `again_${n}`));
    const { hub, pull } = await reviewedPull(t, adding(...copies));
    expect(pull.threads()).toHaveLength(5);
    expect(pull.comments()[0].body.match(/<details>/g)).toHaveLength(2);

    const moved = pull.push({ [CART]: `# Moves every line.\n${pull.read(CART)}` });
    expect(writesOf(await hub.run(moved, REVIEW))).not.toContain("pulls/create-review");
    expect(pull.withSuggestions(CART, pull.threads())).not.toMatch(/again_[1-5]/);
    expect(writesOf(await hub.run(pull.push({ "README.md": "Hi" }), REVIEW))).toEqual([]);

    pull.reply(pull.threads()[0], "writer", "Good catch.");
    const closing = await hub.run(pull.push(adding(copies[6])), REVIEW);
    expect(closing.calls.length).toBeLessThanOrEqual(15);
    // This token cannot resolve threads, so only the one with a person's reply stays.
    expect(pull.threads().map(({ body }) => body)).toEqual([
      expect.stringContaining("This no longer applies."),
    ]);
    expect(pull.comments().map(({ body }) => body)).toEqual([
      expect.stringContaining("1 proposal for"),
    ]);
  });

  test("does not post a deleted thread again when its finding comes back", async (t) => {
    const { hub, pull } = await reviewedPull(t, adding(SUBTOTAL_AGAIN));
    await hub.run(pull.push(adding(SUBTOTAL_IS_INT)), REVIEW);
    expect(pull.threads()).toEqual([]);

    const review = await hub.run(pull.push(adding(SUBTOTAL_AGAIN)), REVIEW);

    expect(writesOf(review)).toEqual(["issues/update-comment"]);
    expect(pull.comments()[0].body).toContain("test_subtotal_again");
  });

  test("remembers a resolved thread and a writer's thumbs-down, not an outsider's", async (t) => {
    const copies = ["a", "b", "c"].map((name) => SUBTOTAL_AGAIN.replace("again", name));
    const { hub, pull, command } = await reviewedPull(t, adding(...copies, SUBTOTAL_IS_INT));
    const [resolved, byWriter, byOutsider] = pull.threads();
    resolved.resolved = true;
    byWriter.reactions.push({ login: "writer", content: "-1" });
    byOutsider.reactions.push({ login: "outsider", content: "-1" });
    for (let n = 0; n < 120; n++) pull.comment("outsider", "Chatter fills the first page.");
    hub.store.comments.reverse();

    await hub.run(pull.push({ "README.md": "Hi" }), REVIEW);
    expect(pull.threads().map(hasBlock)).toEqual([false, false, true]);
    expect(pull.comments()).toHaveLength(121);

    await command("/tests-diet apply all");
    expect(pull.read(CART)).toBe(SHOP[CART] + copies[0] + copies[1] + SUBTOTAL_IS_INT);
  });

  test("takes an accepted suggestion for done, not for dismissed", async (t) => {
    const { hub, pull } = await reviewedPull(t, adding(SUBTOTAL_AGAIN));
    const [thread] = pull.threads();
    thread.resolved = true;
    await hub.run(pull.push({ [CART]: pull.withSuggestions(CART, [thread]) }), REVIEW);
    expect(thread.body).toContain("This no longer applies.");
  });

  test("proposes no deletion whose covering test the base branch has removed", async (t) => {
    const hub = await startGitHub(t, SHOP);
    const pull = hub.openPull(adding(SUBTOTAL_AGAIN, DISCOUNT_AGAIN));
    hub.push({ [CART]: SHOP[CART].replace(/def test_subtotal_adds[\s\S]*?\n\n\n/, "") });
    await hub.run(pull.event(), REVIEW);
    expect(pull.threads().map(({ body }) => body)).toEqual([
      expect.stringContaining("Delete `test_discount_again`"),
    ]);
  });

  test("keeps a model's proposal through an outage, and says that it is incomplete", async (t) => {
    let script = judging(dropsTypeCheck);
    const { inputs } = await modelInputs(t, (request) => script(request));
    const { hub, pull } = await reviewedPull(t, adding(SUBTOTAL_IS_INT), { inputs });
    script = () => ({ status: 401 });

    const review = await hub.run(pull.push({ "README.md": "Hi" }), { ...REVIEW, ...inputs });

    expect(review.code).toBe(0);
    expect(pull.threads().map(hasBlock)).toEqual([true]);
    expect(pull.comments()[0].body).toContain("The audit is incomplete");
  });

  test("keeps two projects' comments apart, and one command applies both", async (t) => {
    const within = (files) =>
      Object.fromEntries(
        ["api", "web app (é)"].flatMap((root) =>
          Object.entries(files).map(([path, text]) => [`${root}/${path}`, text]),
        ),
      );
    const { hub, pull, command } = await reviewedPull(t, within(adding(SUBTOTAL_AGAIN)), {
      files: within(SHOP),
      inputs: { root: "api" },
    });
    await hub.run(pull.event(), { ...REVIEW, root: "./web app (é)/" });
    expect(pull.threads().map(({ path }) => path)).toEqual([`api/${CART}`, `web app (é)/${CART}`]);
    expect(pull.comments()).toHaveLength(2);

    await command("/tests-diet apply");
    expect(hub.store.git(["diff", "main", pull.head()])).toBe("");
  });
});

describe.concurrent("when GitHub objects, a review", () => {
  async function unreviewed(t, options) {
    const hub = await startGitHub(t, SHOP);
    return { hub, pull: hub.openPull(adding(SUBTOTAL_AGAIN, DISCOUNT_AGAIN), options) };
  }

  test("names the missing permission and keeps its findings in the job summary", async (t) => {
    const { hub, pull } = await unreviewed(t);
    const review = await hub.run(pull.event(), REVIEW, { permissions: { contents: "read" } });
    expect(review.code).toBe(0);
    expect(warningsOf(review)).toEqual([expect.stringContaining("Add `pull-requests: write`")]);
    expect(review.summary).toContain("Delete `test_subtotal_again`");
  });

  test("of a fork annotates without a warning, and workflow_run posts it keyless", async (t) => {
    const { hub, pull } = await unreviewed(t, { fork: true });
    const { model, inputs } = await modelInputs(t);

    const review = await hub.run(pull.event(), REVIEW);
    expect(review.commands.map(({ name }) => name)).toEqual(["notice", "notice"]);
    expect(review.commands[0].properties).toContain(`file=${CART},line=18`);
    expect(pull.threads()).toEqual([]);

    await hub.run(pull.workflowRun(), { ...REVIEW, ...inputs });
    expect(pull.threads()).toHaveLength(2);
    expect(model.requests).toEqual([]);
  });

  test("for Dependabot falls back to the job summary without a warning", async (t) => {
    const { hub, pull } = await unreviewed(t);
    const review = await hub.run(
      { ...pull.event(), actor: "dependabot[bot]", readOnly: true },
      REVIEW,
    );
    expect([review.code, warningsOf(review), pull.threads()]).toEqual([0, [], []]);
    expect(review.summary).toContain("2 proposals");
  });

  test("moves the one comment whose anchor is refused to the summary", async (t) => {
    const { hub, pull } = await unreviewed(t);
    hub.server.intercept("pulls/list-files", (normal) => {
      const answer = normal();
      // The first test's hunk is all that GitHub will accept when the review arrives.
      pull.record.diff.files = [{ filename: CART, patch: "@@ -13,3 +13,9 @@" }];
      return answer;
    });
    await hub.run(pull.event(), REVIEW);
    expect(pull.threads().map(({ body }) => body)).toEqual([
      expect.stringContaining("Delete `test_subtotal_again`"),
    ]);
    expect(pull.comments()[0].body).toContain("-def test_discount_again");
  });

  test("waits out throttling, and does not repeat what a 502 did post", async (t) => {
    const { hub, pull } = await unreviewed(t);
    hub.server.intercept("pulls/create-review", () => {
      throw new Refused(403, "You hit a secondary rate limit", { headers: { "retry-after": 1 } });
    });
    for (const id of ["pulls/create-review", "issues/create-comment"]) {
      hub.server.intercept(id, (normal) => {
        normal();
        throw new Refused(502, "Bad Gateway");
      });
    }
    const review = await hub.run(pull.event(), REVIEW);
    expect(warningsOf(review)).toEqual([]);
    expect([pull.reviews().length, pull.comments().length]).toEqual([1, 1]);
  });

  test("posts nothing once the head has moved", async (t) => {
    const { hub, pull } = await unreviewed(t);
    const event = pull.event();
    pull.push({ "README.md": "Hi" });
    const review = await hub.run(event, REVIEW);
    expect(review.log).toContain("has moved on");
    expect(writesOf(review)).toEqual([]);
  });

  test("of 3,000 files comments where GitHub lists the file, and summarises the rest", async (t) => {
    const filler = Array.from({ length: 2999 }, (_, n) => [`data/${n}.txt`, "x\n"]);
    const shipping = SHOP["tests/test_shipping.py"];
    const copy = shipping.slice(shipping.indexOf("\n\ndef")).replace("threshold", "limit");
    const { pull } = await reviewedPull(t, {
      ...Object.fromEntries(filler),
      ...adding(SUBTOTAL_AGAIN),
      "tests/test_shipping.py": shipping + copy,
    });
    expect(pull.threads().map(({ path }) => path)).toEqual([CART]);
    expect(pull.comments()[0].body).toContain("-def test_shipping_is_free_from_the_limit");
  });

  test("trims a summary that would be too long, and says by how much", async (t) => {
    const copies = Array.from({ length: 400 }, (_, n) => SUBTOTAL_AGAIN.replace("again", `n${n}`));
    const { pull } = await reviewedPull(t, adding(...copies));
    const { body } = pull.comments()[0];
    const leftOut = Number(/(\d+) more did not fit/.exec(body)[1]);
    expect(body.match(/^- Delete/gm)).toHaveLength(400 - leftOut);
  });
});
