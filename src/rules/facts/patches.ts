import { stringValue } from "../../languages/python/codebase/literals.ts";
import { resolveName } from "../../languages/python/codebase/names.ts";
import type { Binding } from "../../languages/python/codebase/scope.ts";
import {
  ancestors,
  dottedName,
  positionalArguments,
  rootName,
  type Syntax,
} from "../../languages/python/codebase/syntax.ts";
import type { Use } from "./uses.ts";

export type Patch = {
  call: Syntax;
  /** The dotted name of what it replaces. */
  target: string;
  /** In `patch.object(shop, "fee")`, the `shop` with which `target` starts. */
  owner?: Syntax;
  /** The `with` statement that it lasts for. */
  block?: Syntax;
  /** False for a patcher that is only made, and may be started and stopped anywhere. */
  takesEffect: boolean;
};

const PATCHING = /(^|\.)(patch(\.object)?|monkeypatch\.setattr)$/;

export function patchOf(call: Syntax): Patch | undefined {
  const name = (call.type === "call" && dottedName(call.children[0])?.join(".")) || "";
  if (!PATCHING.test(name)) return undefined;
  const [first, second] = positionalArguments(call);
  const written = stringValue(first);
  const block = ancestors(call).find(({ type }) => type === "with_clause")?.parent;
  return {
    call,
    target: written ?? [...(dottedName(first) ?? []), stringValue(second)].join("."),
    owner: rootName(first),
    block,
    takesEffect:
      !!block || call.parent?.type === "decorator" || /^(mocker|monkeypatch)\./.test(name),
  };
}

/** Only `module.name` sees a patch: a name that was imported from the module still has the original. */
export function isReplacedBy(patch: Patch, { node, parts, bindings }: Use, user: Binding): boolean {
  const source = bindings[0]?.source;
  const seen = patch.owner ? parts : [source?.module, source?.member, ...parts.slice(1)];
  return (
    patch.takesEffect &&
    node.start >= patch.call.end &&
    node.end <= (patch.block ?? user.node).end &&
    seen.filter(Boolean).join(".") === patch.target &&
    resolveName(user.scope, parts.slice(0, -1)).kind === "module"
  );
}
