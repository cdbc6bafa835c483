// Plays a pull request on examples/shop through the built Action. git and pytest are real; GitHub
// and the model are stand-ins on 127.0.0.1, so it needs no key and no network.
import { playLoop } from "../test/support/github/loop.js";

const TITLES = {
  record: "1. A push to main runs the suite and records the test map",
  broken: "2. A pull request breaks free shipping, and only the affected tests run",
  mended: "3. A second push mends that, and adds redundant tests",
  review: "4. The review job audits the new tests and comments",
  apply: "5. A writer comments /tests-diet apply",
};

const show = (title, text) => console.log(`\n--- ${title}\n\n${text.trim()}`);
const visible = ({ body }) => body.slice(body.indexOf("\n"));

function onStep(name, job, pull) {
  console.log(`\n=== ${TITLES[name]}`);
  if (job.code !== (name === "broken" ? 1 : 0)) throw new Error(`The job went wrong:\n${job.log}`);
  if (name === "review") {
    for (const thread of pull.threads()) show(`${thread.path}:${thread.line}`, visible(thread));
    show("Summary comment", visible(pull.comments()[0]));
  } else if (name === "apply") show("Answer", visible(pull.comments().at(-1)));
  else show(`Job summary (${job.code === 0 ? "green" : "red"})`, job.summary);
}

const cleanups = [];
try {
  const { hub, jobs } = await playLoop({ onTestFinished: (one) => cleanups.push(one) }, { onStep });
  show("The applied commit", hub.store.git(["show", "--format=%B", jobs.apply.outputs.commit]));
} finally {
  for (const cleanUp of cleanups.reverse()) await cleanUp();
}
