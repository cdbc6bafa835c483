import { matchesName } from "../../config/pytest-config.ts";
import { anyOf } from "../../domain/patterns.ts";
import { isFixture } from "../../languages/python/codebase/classes.ts";
import { looksLikeTestClass } from "../../languages/python/codebase/collection.ts";
import { decoratorsOf } from "../../languages/python/codebase/definitions.ts";
import { resolveName } from "../../languages/python/codebase/names.ts";
import type { Binding } from "../../languages/python/codebase/scope.ts";
import { keywordArgument } from "../../languages/python/codebase/syntax.ts";

/** Names that pytest, unittest or a plugin looks up by itself. */
const LOOKED_UP = anyOf(
  [
    /^(pytest\w*|set_?up\w*|tear_?down\w*|load_tests|run|__\w+__)$/,
    /^(anyio_backend\w*|event_loop\w*|django_db_\w+|vcr\w*|celery_\w+|browser_\w+_args|base_url)$/,
  ],
  "i",
);

/** Whether pytest finds this by itself, so that it is in use though nothing names it. */
export function isFoundByPytest(binding: Binding): boolean {
  const { codebase, path } = binding.scope.module;
  if (binding.source) {
    const target = resolveName(binding.scope, [binding.name]);
    const origins = target.kind === "defined" ? target.bindings : [];
    // pytest goes by the name in the importing module, whatever file the thing comes from.
    return origins.some(
      (origin) =>
        !origin.source &&
        (isFoundByPytest(origin) ||
          (origin.kind !== "variable" && mayBeTest(origin, binding.name))),
    );
  }
  if (isFixture(binding)) {
    const has = (keyword: string) =>
      decoratorsOf(binding.node).some((call) => keywordArgument(call, keyword));
    return has("autouse") || has("name") || LOOKED_UP.test(binding.name);
  }
  return codebase.isTestCode(path) && (LOOKED_UP.test(binding.name) || mayBeTest(binding));
}

export function mayBeTest(binding: Binding, name = binding.name): boolean {
  const { pythonFunctions, pythonClasses } = binding.scope.module.codebase.config;
  if (binding.kind === "class") return looksLikeTestClass(binding, name);
  const patterns = [...pythonFunctions, ...pythonClasses, "test", "runTest"];
  return !isFixture(binding) && matchesName(patterns, name);
}
