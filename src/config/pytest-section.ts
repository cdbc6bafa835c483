import { parse as parseToml } from "smol-toml";
import type { ProjectPath } from "../domain/ids.ts";

export type Section = Record<string, unknown>;

/** In pytest's order of precedence. Each gives undefined if the file does not configure pytest. */
const READERS: Record<string, (text: string) => Section | undefined> = {
  "pytest.toml": (text) => tomlTable(text, "pytest") ?? {},
  ".pytest.toml": (text) => tomlTable(text, "pytest") ?? {},
  "pytest.ini": (text) => iniSection(text, "pytest") ?? {},
  ".pytest.ini": (text) => iniSection(text, "pytest") ?? {},
  "pyproject.toml": (text) => {
    const table = tomlTable(text, "tool", "pytest");
    return table && Object.keys(table).length > 0
      ? ((table.ini_options as Section | undefined) ?? table)
      : undefined;
  },
  "tox.ini": (text) => iniSection(text, "pytest"),
  "setup.cfg": (text) => iniSection(text, "tool:pytest"),
};

export const PYTEST_CONFIG_FILES = Object.keys(READERS);

/** The first file that configures pytest, in the project's folder or one above it. */
export function findSection(
  read: (path: ProjectPath) => string | undefined,
  foldersAbove: number,
): { file?: ProjectPath; section: Section } {
  for (let level = 0; level <= foldersAbove; level++) {
    for (const [name, sectionOf] of Object.entries(READERS)) {
      const file = `${"../".repeat(level)}${name}`;
      const text = read(file)?.replace(/^\uFEFF/, "");
      const section = text === undefined ? undefined : sectionOf(text);
      if (section) return { file, section };
    }
  }
  return { section: {} };
}

function tomlTable(text: string, ...keys: string[]): Section | undefined {
  try {
    return keys.reduce<Section | undefined>(
      (table, key) => table?.[key] as Section | undefined,
      parseToml(text),
    );
  } catch {
    // pytest will refuse the file too. Until then, any edit of it must count as a change.
    return { unreadable: text };
  }
}

function iniSection(text: string, wanted: string): Section | undefined {
  let section: Record<string, string> | undefined;
  let inside = false;
  let key: string | undefined;
  for (const line of text.split(/\r\n|[\r\n]/)) {
    if (/^\s*([#;]|$)/.test(line)) continue;
    const header = /^\[([^\]]*)\]\s*([#;].*)?$/.exec(line);
    if (header) {
      inside = header[1] === wanted;
      if (inside) section ??= {};
    } else if (inside && section) {
      const entry = /^([^\s=:][^=:]*)[=:](.*)/s.exec(line);
      key = entry?.[1]?.trim() ?? key;
      if (key) section[key] = entry?.[2]?.trim() ?? `${section[key]}\n${line.trim()}`;
    }
  }
  return section;
}
