import { commandsOf, enter, type Place, type ShellCommand, type Word } from "./commands.ts";
import { LAUNCHERS, type Launcher } from "./launchers.ts";

/** One start of pytest in a shell script. `args` are the words that pytest itself receives. */
export type PytestCall = Omit<ShellCommand, "words"> & { args: readonly Word[] };

const PYTEST = /^py\.?test(-[\d.]+)?$/;
const PYTHON = /^(python|pypy|py)[\d.]*$/;
const SHELL = /^(ba|z|da)?sh$/;
const PYTHON_VALUED = ["-W", "-X"];

/** `runner` is the project's own command for pytest, which need not contain that word. */
export function findPytestCalls(
  script: string,
  start: Place,
  runner?: readonly string[],
): PytestCall[] {
  function callsOf(command: ShellCommand): PytestCall[] {
    const { words, ...setting } = command;
    if (runner?.every((word, index) => word === words[index]))
      return [{ ...setting, args: words.slice(runner.length) }];

    const [path, ...args] = words;
    const program = path?.replace(/^.*[/\\]|\.exe$/g, "") ?? "";
    if (PYTEST.test(program)) return [{ ...setting, args }];
    if (PYTHON.test(program)) return callsOf({ ...setting, words: moduleCommand(args) });
    if (SHELL.test(program))
      return commandsOf(inlineScript(args), setting, setting.output).flatMap(callsOf);
    const launcher = LAUNCHERS.get(program);
    return launcher ? callsOf(launchedBy(launcher, { ...setting, words: args })) : [];
  }
  return commandsOf(script, start).flatMap(callsOf);
}

/** The module that `python -m` runs, and its arguments. Empty for a script. */
function moduleCommand(args: readonly Word[]): Word[] {
  for (const [index, word = ""] of args.entries()) {
    const module = /^-[bBdEIOqsSuv]*m(.*)/.exec(word)?.[1];
    if (module !== undefined) return [...(module ? [module] : []), ...args.slice(index + 1)];
    if (!word.startsWith("-") && !PYTHON_VALUED.includes(args[index - 1] ?? "")) break;
  }
  return [];
}

function inlineScript(args: readonly Word[]): string {
  const flag = args.findIndex((word) => word && /^-[a-z]*c$/.test(word));
  return (flag >= 0 && args[flag + 1]) || "";
}

/** Given the launcher's arguments, the command that it starts. It has no words if there is none. */
function launchedBy(launcher: Launcher, command: ShellCommand): ShellCommand {
  const { words } = command;
  const variables = { ...command.variables };
  let { cwd } = command;
  let { subcommand, operands = 0 } = launcher;
  for (let index = 0; index < words.length; index++) {
    const word = words[index] ?? "";
    const [, name, value] = /^(\w+)=(.*)/s.exec(word) ?? [];
    if (launcher.folder?.includes(word)) cwd = enter(cwd, words[++index]);
    else if (launcher.valued?.includes(word)) index++;
    else if (word.startsWith("-")) continue;
    else if (name) variables[name] = value;
    else if (word === subcommand) subcommand = undefined;
    else if (subcommand) break;
    else if (operands-- === 0) return { ...command, cwd, variables, words: words.slice(index) };
  }
  return { ...command, words: [] };
}
