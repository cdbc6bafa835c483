import { calledName, expressionOf, type Syntax } from "../../languages/python/codebase/syntax.ts";
import { bodyNodes, conditionOf, lineOf, quote } from "../facts/assertions.ts";
import { repairRule } from "../rule.ts";

const MOCK_CHECK = "(not_)?(called|awaited)(_once)?(_with)?|any_(call|await)|has_(calls|awaits)";
const REAL = new RegExp(`^assert_(${MOCK_CHECK})$`);
/** `called` alone is a real attribute of a mock. */
const WITHOUT_PREFIX = new RegExp(`^(?!called$)(${MOCK_CHECK})$`);
const MISSPELT = new RegExp(
  `^(assert(?!_)|asert_|aseert_|assrt_|assret_|was_)(${MOCK_CHECK})$|^assert(Not)?Called`,
);

/** A mock accepts any attribute, so an assertion that is misnamed or never called passes silently. */
export const uncalledMockAssertion = repairRule("uncalled-mock-assertion", (test) => {
  for (const statement of bodyNodes(test)) {
    const flaw = flawIn(conditionOf(statement), true) ?? flawIn(expressionOf(statement), false);
    if (flaw)
      return `${quote(test, statement)} on line ${lineOf(test, statement)} checks nothing: ${flaw}.`;
  }
  return undefined;
});

function flawIn(expression: Syntax | undefined, isAsserted: boolean): string | undefined {
  const isCall = expression?.type === "call";
  const attribute = isCall ? expression.children[0] : expression;
  if (attribute?.type !== "attribute") return undefined;
  const name = isCall ? calledName(expression) : (attribute.children[1]?.text ?? "");
  if (!isCall && (REAL.test(name) || (!isAsserted && /^assert[A-Z_]/.test(name))))
    return `\`${name}\` is never called`;
  if (!isCall && !isAsserted && name === "called") return "it lacks `assert`";
  // A hand-written spy may well have an attribute such as `called_with`, but seldom such a method.
  const isMisnamed =
    MISSPELT.test(name) || (WITHOUT_PREFIX.test(name) && (isCall || name.endsWith("_once")));
  return isMisnamed && attribute.children[0]?.text !== "self"
    ? `mocks have no assertion named \`${name}\``
    : undefined;
}
