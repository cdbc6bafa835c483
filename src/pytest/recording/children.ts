import { existsSync } from "node:fs";
import { basename, resolve, sep } from "node:path";
import { shellWords } from "../../config/shell-words.ts";

export type Child = {
  program: string;
  /** False for a shell script, which may do anything before it hands its process id to Python. */
  isOneProgram: boolean;
  /** Whether it may depend on the repository's files. This matters if it kept no journal. */
  mayReadRepository: boolean;
};

/** They ask about the machine, or read only their input and the files that their arguments name. */
const SELF_CONTAINED =
  /^(uname|ldconfig|sysctl|lscpu|nproc|getconf|hostname|whoami|id|which|locale|fc-list|stty|tput|echo|printf|true|false|sleep|date|ver|sw_vers|lsb_release|file|cat|less|more|sed|head|tail|sort|tr|wc|cut|diff|touch|tee)$/;
/** They also see the folder that they run in. */
const LOCAL = /^(git|ls|grep|find)$/;
/** Packages and plugins label themselves so at start-up, whatever the files hold. */
const GIT_VERSION = /\s(describe|rev-parse|rev-list|--version|show -s)(\s|$)/;
const SHELL = /^(sh|bash|dash|zsh|cmd|powershell|pwsh)$/;
const SHELL_SYNTAX = /[|&;<>()$`*?~\n=]/;

export function describeChild(command: readonly string[], folder: string, gitRoot: string): Child {
  const [first = "", option, script = ""] = command;
  const program = basename(first).replace(/\.exe$/i, "");
  if (SHELL.test(program) && option === "-c" && !SHELL_SYNTAX.test(script)) {
    return describeChild(shellWords(script), folder, gitRoot);
  }
  const isInside = (path: string) => `${path}${sep}`.startsWith(`${gitRoot}${sep}`);
  const start = resolve(gitRoot, folder);
  const namesRepository = command.some((word, index) => {
    const path = resolve(start, word);
    const isPath = index > 0 || word !== basename(word);
    return word.includes(gitRoot) || (isPath && word !== "" && isInside(path) && existsSync(path));
  });
  const asksForVersion = program === "git" && GIT_VERSION.test(command.join(" "));
  if (asksForVersion) return { program, isOneProgram: true, mayReadRepository: false };
  const isConfined = SELF_CONTAINED.test(program) || (LOCAL.test(program) && !isInside(start));
  return {
    program,
    isOneProgram: !SHELL.test(program),
    mayReadRepository: namesRepository || !isConfined,
  };
}
