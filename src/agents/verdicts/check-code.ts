import { loadParser } from "../../languages/parser.ts";
import type { CodeCheck } from "./check-report.ts";

/** A slip that is caught here costs one turn. At `apply` it would cost the whole suggestion. */
export async function loadCodeCheck(): Promise<CodeCheck> {
  const parse = await loadParser("python");
  return (language, code) => {
    if (language !== "python") return undefined;
    const tree = parse(code);
    const statements = tree.rootNode.namedChildren.filter((node) => node.type !== "comment");
    const isFunctions =
      !tree.rootNode.hasError &&
      statements.length > 0 &&
      statements.every(
        (node) =>
          node.startPosition.column === 0 &&
          (node.childForFieldName("definition") ?? node).type === "function_definition",
      );
    tree.delete();
    return isFunctions
      ? undefined
      : "has code that is not a valid, unindented test function (imports go in `imports`)";
  };
}
