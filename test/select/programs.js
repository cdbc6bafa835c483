import fc from "fast-check";

/**
 * Random packages in which each definition uses earlier ones. Every number is written `«n»`, and
 * `«+»` marks a place where a statement can be inserted, so that an edit is one replacement.
 */
const KINDS = {
  constant: (name, a, b) => [`${name} = ${a} + ${b} * «2»`, name],
  function: (name, a, b) => [
    `def ${name}(n=«1»):\n    «+»if n > «2»:\n        return ${a} + «3»\n    elif n:\n        n += ${b}\n    return n`,
    `${name}(N)`,
  ],
  cached: (name, a) => [
    `@functools.cache\ndef ${name}(n):\n    «+»return ${a} + «4»`,
    `${name}(N)`,
  ],
  lazy: (name, a) => [
    `_${name} = None\ndef ${name}():\n    global _${name}\n    if _${name} is None:\n        _${name} = ${a} + «5»\n    return _${name}`,
    `${name}()`,
  ],
  class: (name, a, b) => [
    `class ${name}:\n    size = ${a} + «6»\n    def get(self, n):\n        «+»return self.size if n else ${b} + «7»`,
    `${name}().get(N)`,
  ],
  register: (name, a, b) => [
    `${name} = {}\ndef add_${name}(value):\n    ${name}["key"] = value + ${a}\nadd_${name}(${b} + «8»)`,
    `${name}["key"]`,
  ],
  lambda: (name, a) => [`${name} = {0: lambda: ${a} + «9»}`, `${name}[0]()`],
};

const definition = fc.record({
  kind: fc.constantFrom(...Object.keys(KINDS)),
  uses: fc.tuple(fc.nat(), fc.nat()),
  argument: fc.nat(3),
  qualified: fc.boolean(),
});
export const program = fc.array(definition, { minLength: 6, maxLength: 12 });

/** The files of a package. Its tests log the value that they see, and assert nothing about it. */
export function render(name, definitions) {
  const files = { [`${name}/__init__.py`]: "" };
  const values = [];
  const use = (from, index, { qualified, argument }) => {
    const module = `m${index >> 2}`;
    const text = values[index].replace("N", argument);
    if (from === module) return text;
    const imported = qualified ? `from . import ${module}` : `from .${module} import d${index}`;
    files[`${name}/${from}.py`] = `${imported}\n${files[`${name}/${from}.py`] ?? ""}`;
    return qualified ? `${module}.${text}` : text;
  };
  const append = (module, code) => {
    const path = `${name}/${module}.py`;
    files[path] = `${files[path] ?? ""}${code}\n`;
  };
  for (const [index, each] of definitions.entries()) {
    const module = `m${index >> 2}`;
    if (index % 4 === 0) append(module, "import functools");
    const operands = each.uses.map((pick) =>
      index > 0 && pick % 3 ? use(module, pick % index, each) : "0",
    );
    const [code, value] = KINDS[each.kind](`d${index}`, ...operands);
    append(module, code);
    values.push(value);
    for (const argument of [0, 3]) {
      const seen = use("test_it", index, { ...each, argument });
      append("test_it", `def test_${index}_${argument}(log):\n    log(${seen})`);
    }
  }
  return files;
}

/** Plain Python, with the edits that `picks` choose. */
export function edited(files, picks) {
  const total = Object.values(files).join("").split("«").length - 1;
  const chosen = picks.map((pick) => pick % total);
  let position = 0;
  const edit = (indent, mark) => {
    const isChosen = chosen.includes(position++);
    if (mark === "+")
      return isChosen ? `${indent}if n == 3:\n${indent}    return -1\n${indent}` : indent;
    return `${indent}${Number(mark) + (isChosen ? 10 : 0)}`;
  };
  return Object.fromEntries(
    Object.entries(files).map(([path, text]) => [
      path,
      text.replace(/( *)«(.)»/g, (_, ...parts) => edit(...parts)),
    ]),
  );
}
