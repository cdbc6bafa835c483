import type { Declaration, Language, Test } from "../definition.ts";
import type { Node } from "../parser.ts";
import {
  childOfType,
  childrenOf,
  declared,
  field,
  fieldText,
  lastName,
  titleOf,
} from "../syntax.ts";

/** Attributes that the compiler or ExUnit reads. */
const RESERVED =
  /^(?:\w*tag|\w*doc|spec|typep?|impl|behaviour|compile|derive|endpoint|external_resource)$/;

/** ExUnit, StreamData and ESpec. */
export const elixir: Language = {
  name: "elixir",
  grammars: { exs: "elixir" },
  matchers: [{ include: ["*_{test,spec}.exs"] }],
  blocks: ["source", "do_block"],
  tests: { call: (call) => titled(call, /^(?:test|property|it)$/) },
  suites: {
    call(call) {
      const target = fieldText(call, "target");
      if (target === "for") return {};
      const name = lastName(argumentsOf(call)[0]?.text ?? "");
      return target === "defmodule"
        ? { name, symbol: name }
        : titled(call, /^(?:describe|context)$/);
    },
  },
  isAttribute: (node) => /^@tag\b/.test(node.text),
  // `use` of a case template may bring tests of its own, and so does `doctest`.
  isSetup: ({ text }) =>
    /^(?:@|(?:alias|import|require|setup|setup_all|defp?|defmacrop|before|let)\b|use [\w.]*(?:Case|ESpec|ExUnitProperties)\b)/.test(
      text,
    ),
  declarations: {
    call(call) {
      const target = fieldText(call, "target");
      if (call.parent?.type !== "do_block") return [];
      if (target === "alias") return aliasesOf(call);
      const name = target === "defp" ? call.descendantsOfType("identifier")[1] : undefined;
      return name ? [declared(name, call, [name.text.replace(/[?!]$/, "")])] : [];
    },
    unary_operator(node) {
      const name = node.text.startsWith("@") ? field(field(node, "operand"), "target") : undefined;
      const isOwn = name && !RESERVED.test(name.text) && node.parent?.type === "do_block";
      return isOwn ? [declared(name, node)] : [];
    },
  },
  // A sigil may hold a template.
  isUse: ({ type, parent }) => /^(?:identifier|alias|atom)$/.test(type) || parent?.type === "sigil",
};

function argumentsOf(call: Node): Node[] {
  return childrenOf(childOfType(call, "arguments"));
}

function titled(call: Node, targets: RegExp): Test | undefined {
  const [title] = targets.test(fieldText(call, "target")) ? argumentsOf(call) : [];
  const isTitled = title?.type === "string" || childOfType(call, "do_block");
  return title && isTitled ? { name: titleOf(title.text) } : undefined;
}

function aliasesOf(call: Node): Declaration[] {
  const [target, options] = argumentsOf(call);
  const names = options
    ? [options]
    : childrenOf(field(target, "right")).filter(({ type }) => type === "alias");
  const listed = names.length > 0 || !target ? names : [target];
  return listed.map((name) => declared(name, call, [lastName(name.text)]));
}
