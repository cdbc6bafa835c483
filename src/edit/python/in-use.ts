import { isFixture, lineageOf } from "../../languages/python/codebase/classes.ts";
import { resolveName } from "../../languages/python/codebase/names.ts";
import type { Binding, Scope } from "../../languages/python/codebase/scope.ts";
import { ancestors, type Syntax } from "../../languages/python/codebase/syntax.ts";
import { filesOf, itemsOf } from "./import-items.ts";
import { type Mention, mentionsByName } from "./mentions.ts";
import { mentionsAround, namesUsedElsewhere, referencesTo } from "./other-files.ts";
import { isRemoved, type Removal } from "./removal.ts";

export function refersTo({ kind }: Mention, { scope, node, source }: Binding): boolean {
  if (kind === "name" || scope.owner) return true;
  // `format="json"` is no use of `import json`.
  const isOutside = source && itemsOf(node).every((item) => !filesOf(scope.module, item)[0]);
  return kind === "quoted" && !isOutside;
}

export function isUsed(removal: Removal, binding: Binding): boolean {
  const { module, newlyUsed } = removal;
  const { name } = binding;
  const elsewhere = namesUsedElsewhere(module);
  const isLive = (mention: Mention) =>
    refersTo(mention, binding) &&
    !ancestors(mention.node).includes(binding.node) &&
    !isRemoved(removal, mention.node);
  return (
    newlyUsed.has(name) ||
    elsewhere.has(name) ||
    elsewhere.has("*") ||
    (mentionsByName(module).get(name) ?? []).some(isLive)
  );
}

export function mayBeReachedUnseen(removal: Removal, binding: Binding): boolean {
  const { module } = removal;
  const { name, scope } = binding;
  const target = resolveName(scope, [name]);
  const around = mentionsAround(module, name);
  if (target.kind === "defined" && target.bindings.some(isFixture)) {
    const configured = JSON.stringify(module.codebase.config.section.usefixtures ?? "");
    const stays = (test: Syntax) => removal.replaced.has(test) || !isRemoved(removal, test);
    return (
      removal.pluginUsers.some(stays) ||
      // Another file may load this one as a plugin, which serves its fixtures to every test.
      referencesTo(module).length > 0 ||
      around.length > 0 ||
      configured.includes(name) ||
      mentionsByName(module).has("getfixturevalue")
    );
  }
  // A hook or fixture may read it from `request.module` or `request.cls`.
  if (!binding.source && around.some(({ kind }) => kind !== "name")) return true;
  return isOpenClass(removal, scope, binding);
}

/** Code that cannot be seen from here may use the members of a base, a subclass or a mixin. */
function isOpenClass(removal: Removal, { owner }: Scope, member: Binding): boolean {
  if (!owner) return false;
  const { classes, outsideBases } = lineageOf(owner);
  const isKnown = (base: string) => base.startsWith("unittest.") && member.kind === "function";
  return (
    classes.length > 1 ||
    !outsideBases.every(isKnown) ||
    mentionsByName(removal.module).has("getattr") ||
    isUsed(removal, owner)
  );
}
