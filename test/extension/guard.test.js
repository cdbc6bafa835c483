import { resolve } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { findPytestCalls } from "../../src/shell/pytest-calls.ts";
import { runsWholeSuite } from "../../src/shell/whole-suite.ts";

const root = resolve("/projects/shop");
const SUITE = { root, files: ["tests/test_cart.py", "tests/unit/test_tax.py"] };

const callsIn = (script) => findPytestCalls(script, { cwd: root, variables: {} }, ["./bin/check"]);
const blocks = (script) => callsIn(script).some((call) => runsWholeSuite(call, SUITE));
const lines = (text) => text.trim().split(/\n\s*/);

test.for(
  lines(`
    pytest
    py.test -q
    .venv/bin/pytest -xvs
    "$VIRTUAL_ENV/bin/python" -m pytest
    python3.13 -X dev -u -mpytest tests
    uv run --with pytest --python 3.12 pytest ./tests/
    poetry run python -m coverage run --source shop -m pytest
    conda run -n shop pytest
    ./bin/check -q
    cd x && pytest tests/
    cd tests && pytest
    cd tests/unit && pytest ..
    (cd tests/unit && pytest); pytest
    cd "$(git rev-parse --show-toplevel)" && pytest
    A=1 B="$C" pytest 2>&1 | tail -20
    env PYTHONPATH=src timeout -k 5 600 nice -n 5 pytest
    time pytest > log.txt &
    bash -lc 'source .venv/bin/activate && pytest .'
    echo "$(pytest)"
    for seed in 1 2; do pytest -p randomly; done
    pytest /projects/shop/tests
    pytest tests/*
    pytest tests tests/test_cart.py
    pytest -n 4 --timeout 30 --maxfail 1 --tb short -W error
    pytest --cov shop --junitxml out/report.xml --ignore tests/unit
    pytest --cov=$PACKAGE --strict-markers tests
    pytest -m "not slow"
    pytest -k ""`),
)("blocks %s", (script) => {
  expect(blocks(script)).toBe(true);
});

test.for(
  lines(`
    pytest tests/test_cart.py
    pytest "tests/test_cart.py::test_total[a b]" -q
    pytest --strict-markers tests/unit
    pytest tests/test_c*.py
    cd tests/unit && pytest
    uv run --directory tests/unit pytest
    pytest -xvk total
    pytest tests -m "smoke and not slow"
    pytest --lf
    pytest --pyargs shop.tests
    pytest $(git diff --name-only)
    pytest "$file"
    git diff --name-only | xargs pytest
    cd ../other && pytest tests/
    pytest --collect-only -q
    python -m pytest --version
    pip install pytest
    python -m pip install -U pytest
    uv add --dev pytest
    uv run --with pytest python script.py
    timeout 5 grep pytest -r .
    python script.py -m pytest
    python -c "import pytest"
    command -v pytest
    git commit -m "fix; pytest"
    cat pytest.ini # then pytest`),
)("lets %s pass", (script) => {
  expect(blocks(script)).toBe(false);
});

test("a here-document is text, not a command", () => {
  expect(callsIn("cat > run.sh <<'EOF'\npytest\nEOF\npytest -x")).toMatchObject([{ args: ["-x"] }]);
});

test.for(["ALLOW=1 pytest", "export ALLOW=1; pytest", "env ALLOW=1 sh -c pytest"])(
  "%s hands pytest the variable",
  (script) => {
    expect(callsIn(script)).toMatchObject([{ variables: { ALLOW: "1" } }]);
  },
);

test("no script, however broken, makes the guard throw or block without naming pytest", () => {
  const piece = fc.constantFrom(
    ...[
      "pytest",
      "python -m",
      "uv run",
      "cd",
      "sh -c",
      "tests",
      "-k",
      "for",
      "do",
      "<<",
      "$(",
      "${",
    ],
    ...[..."\"'`(){}[]|&;*>=\\\n"],
  );
  const script = fc.array(piece, { maxLength: 14 }).map((pieces) => pieces.join(" "));

  fc.assert(
    fc.property(script, (text) => !blocks(text) || text.includes("pytest")),
    { seed: 7, numRuns: 3000 },
  );
});
