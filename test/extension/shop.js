import { CHECKOUT } from "../support/paths.js";
import { installInPi, needNodeForPi, startPi } from "../support/pi.js";
import { createRepo } from "../support/repo.js";

export const SHOP = {
  ".gitignore": "local_*\n",
  "pytest.ini": "[pytest]\npythonpath = .\n",
  "cart.py":
    "def total(prices):\n    return sum(prices)\n\n\ndef count(prices):\n    return len(prices)\n",
  "tax.py": "def with_tax(amount):\n    return amount * 2\n",
  "tests/test_cart.py": `from cart import count, total


def test_total():
    assert total([1, 2]) == 3


def test_count():
    assert count([5]) == 1
`,
  "tests/test_tax.py":
    "from tax import with_tax\n\n\ndef test_tax():\n    assert with_tax(2) == 4\n",
};

/** pi at work in a repository of `files`, with this package added by `pi install`. */
export async function piIn(t, files, { env, prepare } = {}) {
  const node = needNodeForPi(t);
  const repo = createRepo(t, files);
  prepare?.(repo);
  const options = { cwd: repo.root, env: { ...repo.env, ...env } };
  installInPi(node, CHECKOUT, options);
  const pi = await startPi(node, options);
  t.onTestFinished(pi.close);
  const edit = (path, oldText, newText) => pi.use("edit", { path, edits: [{ oldText, newText }] });
  return { repo, pi, edit, bash: (command) => pi.use("bash", { command }) };
}
