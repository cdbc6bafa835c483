import { pathOf, testOf } from "../domain/ids.ts";
import type { TestReport, TestResult } from "../domain/test-run.ts";

const NOT_IN_XML = /[^\t\n\r\x20-\uD7FF\uE000-\uFFFD\u{10000}-\u{10FFFF}]/gu;

/** JUnit XML with the names that pytest gives its cases. It shows a failure for every red run. */
export function renderJunit({ run }: TestReport): string {
  const cases: TestResult[] = [
    ...run.collectionErrors.map(({ path, failure }) => broken(path, failure)),
    ...run.results,
  ];
  if (run.verdict !== "passed" && !cases.some(({ failure }) => failure)) {
    const message = run.problem ?? `The run was ${run.verdict}.`;
    cases.push(broken("pytest", { phase: "collect", message, trace: "" }));
  }
  const count = (element: string) => cases.filter((each) => elementOf(each) === element).length;
  const totals = attributes({
    name: "pytest",
    tests: cases.length,
    failures: count("failure"),
    errors: count("error"),
    skipped: count("skipped"),
    time: run.seconds.toFixed(3),
  });
  return [
    '<?xml version="1.0" encoding="utf-8"?>',
    `<testsuites><testsuite ${totals}>`,
    ...cases.map(renderCase),
    "</testsuite></testsuites>\n",
  ].join("\n");
}

function broken(id: string, failure: TestResult["failure"]): TestResult {
  return { id, outcome: "failed", seconds: 0, failure };
}

function elementOf({ outcome, failure }: TestResult): string | undefined {
  if (failure) return failure.phase === "call" ? "failure" : "error";
  return outcome === "skipped" ? "skipped" : undefined;
}

function renderCase(result: TestResult): string {
  const { id, seconds, failure } = result;
  const [, ...scopes] = testOf(id).split("::");
  const name = `${scopes.pop() ?? id}${id.slice(testOf(id).length)}`;
  const file = pathOf(id);
  const classname = [file.replace(/\.py$/, "").replaceAll("/", "."), ...scopes].join(".");
  const opening = `<testcase ${attributes({ classname, name, file, time: seconds.toFixed(3) })}`;
  const element = elementOf(result);
  if (!element) return `${opening}/>`;
  const detail = failure
    ? `<${element} ${attributes({ message: failure.message })}>${escaped(failure.trace)}</${element}>`
    : `<${element}/>`;
  return `${opening}>${detail}</testcase>`;
}

function attributes(values: Record<string, string | number>): string {
  return Object.entries(values)
    .map(([name, value]) => `${name}="${escaped(String(value)).replaceAll("\n", "&#10;")}"`)
    .join(" ");
}

function escaped(text: string): string {
  return text
    .replace(NOT_IN_XML, "\uFFFD")
    .replace(/[&<>"\t\r]/g, (character) => `&#${character.charCodeAt(0)};`);
}
