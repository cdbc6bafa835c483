/** Puts each table between `<!-- generated:NAME -->` and `<!-- /generated -->`. */
export function fillTables(page, tables) {
  return Object.entries(tables).reduce((text, [name, rows]) => {
    const slot = new RegExp(`(<!-- generated:${name} -->).*?(<!-- /generated -->)`, "s");
    if (!slot.test(text)) throw new Error(`The page has no place for the table "${name}"`);
    return text.replace(slot, (_, open, close) => `${open}\n${table(rows)}\n${close}`);
  }, page);
}

export function settingsTables({ properties }) {
  const { $schema: _, ...settings } = properties;
  const language = settings.languages.items.properties;
  return {
    settings: [
      ["Setting", "Type", "Default", "Meaning"],
      ...Object.entries(settings).map(([name, setting]) => [
        code(name),
        typeOf(setting),
        defaultOf(setting),
        setting.description,
      ]),
    ],
    language: [
      ["Key", "Type", "Meaning"],
      ...keyRows(language),
      ...keyRows(language.matchers.items.properties, "matchers[]."),
    ],
  };
}

export function actionTables({ inputs, outputs }) {
  return {
    inputs: [
      ["Input", "Default", "Meaning"],
      ...Object.entries(inputs).map(([name, input]) => [
        code(name),
        String(input.default ?? "") && code(input.default),
        input.description,
      ]),
    ],
    outputs: [
      ["Output", "Meaning"],
      ...Object.entries(outputs).map(([name, output]) => [code(name), output.description]),
    ],
  };
}

const code = (text) => `\`${text}\``;

const keyRows = (keys, prefix = "") =>
  Object.entries(keys).map(([name, key]) => [code(prefix + name), typeOf(key), key.description]);

function typeOf(schema) {
  if (schema.enum) return schema.enum.map(code).join(", ");
  if (schema.anyOf) return schema.anyOf.map(typeOf).join(" or ");
  return schema.type === "array" ? `list of ${typeOf(schema.items)}s` : schema.type;
}

function defaultOf(setting) {
  const json = JSON.stringify(setting.default);
  return [undefined, "[]", "{}"].includes(json) ? "" : code(json);
}

function table([head, ...rows]) {
  const cell = (text) => text.trim().replace(/\s+/g, " ").replaceAll("|", "\\|");
  const line = (cells) => `| ${cells.map(cell).join(" | ")} |`;
  return [line(head), `|${"---|".repeat(head.length)}`, ...rows.map(line)].join("\n");
}
