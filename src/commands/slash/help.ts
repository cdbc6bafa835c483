import { COMMANDS, type Command } from "./index.ts";

export const command: Command = {
  usage: { help: "Show this list." },
  writersOnly: false,
  async run() {
    const commands = await Promise.all([...COMMANDS.values()].map((load) => load()));
    const lines = commands
      .flatMap(({ command }) => Object.entries(command.usage))
      .map(([form, effect]) => `- \`/tests-diet ${form}\`: ${effect}`);
    return { text: lines.join("\n") };
  },
};
