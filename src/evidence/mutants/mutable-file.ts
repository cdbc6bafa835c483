import { groupBy } from "../../domain/collections.ts";
import type { ProjectPath } from "../../domain/ids.ts";
import { lineFinder } from "../../domain/lines.ts";
import { memoize } from "../../domain/memo.ts";
import type { SourceText } from "../../domain/source.ts";
import type { Parse } from "../../languages/parser.ts";
import { parsePython } from "../../languages/python/codebase/parse.ts";
import {
  calledName,
  descendants,
  expressionOf,
  field,
  type Syntax,
} from "../../languages/python/codebase/syntax.ts";
import { type Binding, createMutant, type Mutant, type MutatedFile } from "./mutant.ts";
import { isDocstring, ownParts, variantsOf } from "./operators.ts";

const HOLDS_STATEMENTS =
  /^(block|\w+_definition|\w+_statement|(elif|else|except|finally|case)_clause)$/;
const RUNS = /_statement$|^(elif|except|case)_clause$|^(function|class)_definition$/;
/** Calls that can be made again, to the same effect, when a constant gets its mutant value. */
const PURE_CALLS = /^(compile|frozenset|set|tuple|list|dict|timedelta|Decimal|Fraction|Template)$/;

/** One Python file. A statement is named by its first line. */
export type MutableFile = {
  /** The statement that `line` is a part of; `line` itself outside all functions. */
  statementAt(line: number): number;
  /** A function's first statement also has the mutants of its defaults. */
  mutantsAt(statement: number): readonly Mutant[];
  namesAt(statement: number): readonly string[];
  /** The mutants of the module's or a class's constants of this name. */
  constant(name: string): readonly Mutant[];
  /** The statements that assert something, in the outermost function around this one. */
  checksAround(statement: number): readonly number[];
};

type Site = { statement: Syntax; unit: Syntax };

/** Undefined if the file does not parse. */
export function readMutableFile(
  parse: Parse,
  path: ProjectPath,
  source: SourceText,
): MutableFile | undefined {
  const { root, problem } = parsePython(parse, source.text);
  if (problem) return undefined;
  const file: MutatedFile = { ...source, path, lineAt: lineFinder(source.text) };
  const { sites, assignments } = findSites(root);
  const byLine = groupBy(sites, ({ statement }) => file.lineAt(statement.start));
  const byUnit = groupBy(sites, ({ unit }) => unit);
  const byName = groupBy(assignments, (node) => field(expressionOf(node), "left")?.text);

  const firstLines = new Map<number, number>();
  for (const [first, [{ statement }]] of byLine) {
    const header = statement.children.filter(({ type }) => !HOLDS_STATEMENTS.test(type)).at(-1);
    const opensBlock = statement.children.some(({ type }) => type === "block");
    const last = file.lineAt(opensBlock ? (header?.end ?? statement.start) : statement.end);
    for (let line = first; line <= last; line += 1) firstLines.set(line, first);
  }

  const mutate = (unit: Syntax, node: Syntax, binding?: Binding) =>
    variantsOf(node, source.text).map((variant) => createMutant(file, unit, variant, binding));
  const rebind = (unit: Syntax, kind: Binding["kind"], name?: Syntax, value?: Syntax) =>
    name && value && isPure(value) ? mutate(unit, value, { kind, name: name.text, value }) : [];

  return {
    statementAt: (line) => firstLines.get(line) ?? line,
    mutantsAt: memoize((line) =>
      (byLine.get(line) ?? []).flatMap(({ statement, unit }) => [
        ...mutate(unit, statement),
        ...parametersOpenedBy(statement, unit).flatMap((parameter) =>
          rebind(unit, "default", field(parameter, "name"), field(parameter, "value")),
        ),
      ]),
    ),
    namesAt: memoize((line) =>
      (byLine.get(line) ?? [])
        .flatMap(({ statement, unit }) => [statement, ...parametersOpenedBy(statement, unit)])
        .flatMap(ownParts)
        .flatMap(({ type, text }) => (type === "identifier" ? [text] : [])),
    ),
    checksAround(line) {
      const beside = (byLine.get(line) ?? []).flatMap(({ unit }) => byUnit.get(unit) ?? []);
      return beside.flatMap(({ statement }) =>
        isCheck(statement) ? file.lineAt(statement.start) : [],
      );
    },
    constant: memoize((name) =>
      (byName.get(name) ?? []).flatMap((unit) => {
        const assignment = expressionOf(unit);
        return rebind(unit, "constant", field(assignment, "left"), field(assignment, "right"));
      }),
    ),
  };
}

/** The statements inside functions, and the plain assignments outside them. */
function findSites(root: Syntax): { sites: Site[]; assignments: Syntax[] } {
  const holdsStatements = ({ type }: Syntax) => HOLDS_STATEMENTS.test(type);
  const outside = descendants(
    root,
    (node) => holdsStatements(node) && node.parent?.type !== "function_definition",
  );
  const sites = outside
    .filter(({ type }) => type === "function_definition")
    .flatMap((definition) => {
      const { parent } = definition;
      const unit = parent?.type === "decorated_definition" ? parent : definition;
      return descendants(definition, holdsStatements)
        .filter((statement) => statement !== definition && RUNS.test(statement.type))
        .map((statement) => ({ statement, unit }));
    });
  const assignments = outside.filter((node) => {
    const assignment = expressionOf(node);
    return assignment?.type === "assignment" && field(assignment, "left")?.type === "identifier";
  });
  return { sites, assignments };
}

function parametersOpenedBy(statement: Syntax, unit: Syntax): readonly Syntax[] {
  const definition = field(unit, "definition") ?? unit;
  const first = field(definition, "body")?.children.find(
    (node) => !isDocstring(node) && !/^(global|nonlocal)_statement$/.test(node.type),
  );
  return statement === first ? (field(definition, "parameters")?.children ?? []) : [];
}

function isCheck(statement: Syntax): boolean {
  if (statement.type !== "assert_statement") {
    return ownParts(statement).some((part) => /^(assert|raises$|warns$)/.test(calledName(part)));
  }
  // `assert False` is written never to run.
  return statement.children[0]?.type !== "false";
}

function isPure(value: Syntax): boolean {
  return descendants(value).every((node) =>
    node.type === "call"
      ? PURE_CALLS.test(calledName(node))
      : !/^(lambda|assignment|named_expression)$/.test(node.type),
  );
}
