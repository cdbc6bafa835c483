/** A program that starts the command which follows its own arguments. */
export type Launcher = {
  /** The word that must come first, as in `uv run`. */
  subcommand?: string;
  /** Its options that take the next word as their value. */
  valued?: readonly string[];
  /** Those of its options that name the folder to run in. */
  folder?: readonly string[];
  /** How many plain arguments come before the command, such as the duration of `timeout`. */
  operands?: number;
};

const list = (words: string): string[] => words.split(/\s+/);

const UV_OPTIONS = list(`--with -w --with-editable --with-requirements --python -p --extra --group
  --only-group --no-group --no-extra --package --project --env-file --from --index --config-file`);
const CONDA: Launcher = { subcommand: "run", valued: list("-n --name -p --prefix") };
const TIMEOUT: Launcher = { valued: list("-k --kill-after -s --signal"), operands: 1 };

export const LAUNCHERS: ReadonlyMap<string, Launcher> = new Map(
  Object.entries({
    uv: { subcommand: "run", valued: UV_OPTIONS, folder: ["--directory"] },
    uvx: { valued: UV_OPTIONS },
    poetry: { subcommand: "run", valued: list("-P --project"), folder: list("-C --directory") },
    pdm: { subcommand: "run", valued: list("-p --project --venv") },
    pipenv: { subcommand: "run" },
    pipx: { subcommand: "run", valued: list("--spec --python") },
    hatch: { subcommand: "run", valued: list("-e --env") },
    rye: { subcommand: "run" },
    pixi: { subcommand: "run", valued: list("-e --environment --manifest-path") },
    conda: CONDA,
    mamba: CONDA,
    micromamba: CONDA,
    coverage: {
      subcommand: "run",
      valued: list("--source --include --omit --rcfile --data-file --context --concurrency"),
    },
    env: { valued: list("-u --unset"), folder: list("-C --chdir") },
    timeout: TIMEOUT,
    gtimeout: TIMEOUT,
    time: { valued: list("-f --format -o --output") },
    nice: { valued: list("-n --adjustment") },
    sudo: { valued: list("-u --user -g --group") },
    stdbuf: { valued: list("-i -o -e") },
    "xvfb-run": { valued: list("-n --server-num -s --server-args") },
    nohup: {},
    exec: {},
  }),
);
