import type { SourceText } from "../../domain/source.ts";
import { lineageOf } from "../../languages/python/codebase/classes.ts";
import { visibleBindings } from "../../languages/python/codebase/names.ts";
import { type Binding, type Scope, scopeOf } from "../../languages/python/codebase/scope.ts";
import { ancestors } from "../../languages/python/codebase/syntax.ts";
import { presenceOf } from "./add-imports.ts";
import { type Mention, mentionsByName } from "./mentions.ts";
import type { Snippet } from "./new-code.ts";
import { namesUsedElsewhere } from "./other-files.ts";

const OTHER_CODING = /^(?:.*\r?\n)?[ \t\f]*#.*?coding[:=][ \t]*(?![ \t]|utf[-_]?8)/i;

/** Why the test's name must stay defined, as the rest of a sentence about the test. */
export function whyNameIsNeeded(test: Binding): string | undefined {
  const { name, scope, node } = test;
  const { module, owner } = scope;
  if (scope.names.get(name)?.length !== 1)
    return "is defined more than once, so removing one would change which runs";
  if (inherits(scope, name)) return "overrides an inherited test, which would come back";

  const isUse = (mention: Mention) =>
    (owner || mention.kind !== "attribute") && !ancestors(mention.node).includes(node);
  if (mentionsByName(module).get(name)?.some(isUse)) return "is used by other code in its file";
  const elsewhere = namesUsedElsewhere(module);
  const user = elsewhere.get(name) ?? (owner ? undefined : elsewhere.get("*"));
  return user && `is used by ${user}`;
}

/** Why the snippet cannot stand in the place of `test`, as the rest of a sentence about the code. */
export function whyMisfit(
  snippet: Snippet,
  test: Binding,
  absorbed: readonly Binding[],
): string | undefined {
  const { scope } = test;
  const { module } = scope;
  const freed = [test, ...absorbed].filter((each) => each.scope === scope).map(({ name }) => name);
  const taken = snippet.tests.find(
    ({ name }) => !freed.includes(name) && (scope.names.has(name) || inherits(scope, name)),
  );
  if (taken) return `would hide the existing ${taken.name}`;

  const clash = snippet.imports.find((item) => presenceOf(module, item) === "other");
  if (clash) return `imports ${clash.binds}, which is something else in this file`;

  const source = module.codebase.tree.read(module.path);
  const foreign = source && foreignCharacter(source, snippet.module.text);
  return foreign && `holds "${foreign}", which the file's encoding may lack`;
}

function inherits(scope: Scope, name: string): boolean {
  if (!scope.owner) return visibleBindings(scope, name, 0).length > 0;
  const bases = lineageOf(scope.owner).classes.slice(1);
  return bases.some((base) => scopeOf(base).names.has(name));
}

/** Other encodings are read byte by byte, so only characters already in the file are sure to fit. */
function foreignCharacter({ text, encoding }: SourceText, code: string): string | undefined {
  if (encoding === "utf8" && !OTHER_CODING.test(text)) return undefined;
  return code.match(/\P{ASCII}/gu)?.find((character) => !text.includes(character));
}
