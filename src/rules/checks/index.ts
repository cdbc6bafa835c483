import type { Rule } from "../rule.ts";

/** In order of precedence. Flawed tests are flagged before any test is chosen to cover another. */
export async function loadRules(): Promise<Rule[]> {
  const files: Record<string, Rule>[] = await Promise.all([
    import("./shadowed.ts"),
    import("./skipped.ts"),
    import("./no-project-code.ts"),
    import("./import-gone.ts"),
    import("./uncalled-mock-assertion.ts"),
    import("./missing-assert.ts"),
    import("./swallowed-failure.ts"),
    import("./cannot-fail.ts"),
    import("./never-runs.ts"),
    import("./table-row.ts"),
    import("./opening.ts"),
    import("./duplicate.ts"),
    import("./merge.ts"),
  ]);
  return files.flatMap(Object.values);
}
