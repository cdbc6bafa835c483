import { homedir } from "node:os";
import { resolve } from "node:path";
import { type Command, type CommandArgument, forEachChild, parse, type SyntaxNode } from "unbash";

/** A word after quote removal. Undefined when only the running shell knows its value. */
export type Word = string | undefined;

/** One simple command of a shell script, with what the commands before it have set up. */
export type ShellCommand = Place & {
  /** The program and its arguments. */
  words: readonly Word[];
  /** The programs that its output is piped through, or "elsewhere" if it is not shown in order. */
  output: readonly Word[] | "elsewhere";
};

export type Place = { cwd: string | undefined; variables: Readonly<Record<string, Word>> };

type Output = ShellCommand["output"];

const OWN_SHELL = new Set(["Subshell", "CommandExpansion", "ProcessSubstitution", "Function"]);
const EXPANSIONS = /^(Simple|Parameter|Command|Arithmetic|Brace)Expansion$|^ProcessSubstitution$/;

/** Lists the commands in the order they are written. Nothing is run. */
export function commandsOf(script: string, start: Place, output: Output = []): ShellCommand[] {
  const commands: ShellCommand[] = [];
  let place = start;

  function visit(node: SyntaxNode, outer: Output): void {
    const before = place;
    const output = leavesTheTerminal(node) ? "elsewhere" : outer;
    if (node.type === "Pipeline") {
      const programs = node.commands.map((step) =>
        step.type === "Command" ? step.name?.value : undefined,
      );
      for (const [index, step] of node.commands.entries())
        visit(step, output === "elsewhere" ? output : [...programs.slice(index + 1), ...output]);
    } else forEachChild(node, (child) => visit(child, output));

    if (node.type === "Command" && node.name) {
      const words = [node.name, ...node.args].map(valueOfWord);
      const variables = { ...place.variables, ...assignmentsOf(node.prefix) };
      commands.push({ cwd: place.cwd, variables, words, output });
      place = placeAfter(node, words, place);
    }
    if (OWN_SHELL.has(node.type)) place = before;
  }

  visit(parse(script), output);
  return commands;
}

function leavesTheTerminal(node: SyntaxNode): boolean {
  if (node.type === "Statement") return node.background === true;
  if (node.type !== "Command" && node.type !== "Redirected")
    return node.type === "CommandExpansion" || node.type === "ProcessSubstitution";
  return node.redirects.some(
    (redirect) =>
      redirect.operator.includes(">") &&
      !(redirect.descriptor?.type === "FileDescriptor" && redirect.descriptor.value === 2),
  );
}

function placeAfter(command: Command, [program, ...args]: Word[], place: Place): Place {
  if (program === "export")
    return { ...place, variables: { ...place.variables, ...assignmentsOf(command.args) } };
  if (program === "popd") return { ...place, cwd: undefined };
  if (program !== "cd" && program !== "pushd") return place;
  return { ...place, cwd: enter(place.cwd, args.length === 0 ? "~" : args.at(-1)) };
}

export function enter(cwd: string | undefined, folder: Word): string | undefined {
  if (cwd === undefined || folder === undefined || folder === "-") return undefined;
  return resolve(
    cwd,
    folder.replace(/^~(?=\/|$)/, () => homedir()),
  );
}

function assignmentsOf(nodes: readonly SyntaxNode[]): Record<string, Word> {
  return Object.fromEntries(
    nodes.flatMap((node) =>
      node.type === "Assignment" && node.value.type === "Word"
        ? [[node.name, valueOfWord(node.value)]]
        : [],
    ),
  );
}

function valueOfWord(word: CommandArgument): Word {
  if (word.type === "Assignment") return word.text;
  if (!expands(word)) return word.value;
  // The name of an option, a variable or a program can be plain though the rest is not.
  return /^(?:--[\w-]+|\w+)=/.exec(word.value)?.[0] ?? PROGRAM_IN_FOLDER.exec(word.value)?.[0];
}

const PROGRAM_IN_FOLDER = /(?<=\/)(?:pytest|python[\d.]*)$/;

function expands(node: SyntaxNode): boolean {
  let found = EXPANSIONS.test(node.type);
  forEachChild(node, (child) => {
    found ||= expands(child);
  });
  return found;
}
