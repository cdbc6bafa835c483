import { basename } from "node:path";

/** They ask about the machine, or only repeat their arguments. */
const HARMLESS =
  /^(uname|ldconfig|sysctl|lscpu|nproc|getconf|hostname|whoami|id|which|locale|fc-list|stty|tput|echo|true|false|sleep|date|ver|sw_vers|lsb_release)$/;
/** They see only the folder that they run in, and what their arguments name. */
const LOCAL = /^(git|cat|less|more|sed|ls|grep|diff|touch)$/;
const SHELL = /^(sh|bash|dash|zsh|cmd|powershell|pwsh)$/;

export function programOf(command: readonly string[]): string {
  return basename(command[0] ?? "").replace(/\.exe$/i, "");
}

/** A shell may do anything before it hands its process id on to Python. */
export function isShell(command: readonly string[]): boolean {
  return SHELL.test(programOf(command));
}

/** Why a child that kept no journal may depend on the repository's files, if it may. */
export function blindSpotOf(
  command: readonly string[],
  folder: string,
  gitRoot: string,
): string | undefined {
  const program = programOf(command);
  const namesRepository = command.slice(1).some((word) => word.includes(gitRoot));
  if (command[0]?.startsWith(gitRoot) || namesRepository) return `the child process ${program}`;
  if (HARMLESS.test(program)) return undefined;
  const elsewhere = /^(\/|\w:)/.test(folder) && !folder.startsWith(gitRoot);
  return LOCAL.test(program) && elsewhere ? undefined : `the child process ${program}`;
}
