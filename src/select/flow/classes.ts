import { decoratorNames, lineageOf } from "../../languages/python/codebase/classes.ts";
import { decoratorsOf, undecorated } from "../../languages/python/codebase/definitions.ts";
import { outsideName } from "../../languages/python/codebase/names.ts";
import type { Binding } from "../../languages/python/codebase/scope.ts";
import { ancestors, field } from "../../languages/python/codebase/syntax.ts";
import {
  bindingOf,
  definitionsAround,
  isClass,
  isDefinition,
  isStatement,
} from "../compare/statements.ts";
import type { Site } from "./world.ts";

/** Bases whose code never looks for a subclass's methods by a name of its own choosing. */
const QUIET_BASE =
  /^(\w+|(typing|typing_extensions)\.(Generic|NamedTuple|[A-Z]\w*(Mapping|Sequence|Set|Iterable|Iterator)|Dict|List|Tuple|Mapping|Sequence|Iterable|Iterator)|(collections|enum|abc)\.[\w.]+)$/;
/** Decorators that neither store what they get nor read its annotations or docstring. */
const QUIET_DECORATOR =
  /^([\w.]*(property|deprecated)|staticmethod|classmethod|functools\.(wraps|cache|lru_cache|total_ordering)|contextlib\.\w+|typing(_extensions)?\.(overload|override|final|no_type_check)|pytest(_asyncio)?\.[\w.]+|(unittest|mock)\.[\w.]+)$/;

/** The decorators from outside the project that may do anything with the definition. */
export function foreignDecoratorsOf(definition: Binding): string[] {
  return decoratorNames(definition).filter((name) => name !== "" && !QUIET_DECORATOR.test(name));
}

/** Whether all of a function's decorators are quiet ones, or accessors such as `@size.setter`. */
function isPlainFunction(definition: Binding): boolean {
  return decoratorsOf(definition.node).every((node, index) => {
    const isAccessor = /^(setter|getter|deleter)$/.test(field(node, "attribute")?.text ?? "");
    return isAccessor || QUIET_DECORATOR.test(decoratorNames(definition)[index] ?? "");
  });
}

/** Whether code that we cannot see may look into the class: a library's base, metaclass or decorator. */
export function isOpenClass(definition: Binding): boolean {
  const { classes, outsideBases } = lineageOf(definition);
  return (
    outsideBases.some((name) => !QUIET_BASE.test(name) || name === "type") ||
    classes.some((each) => {
      const metaclass = field(undecorated(each.node), "superclasses")?.children.find(
        ({ type, children }) => type === "keyword_argument" && children[0]?.text === "metaclass",
      );
      const outside = metaclass ? outsideName(each.scope, metaclass.children[1]) : "";
      const decorators = foreignDecoratorsOf(each).filter(
        (name) => name !== "dataclasses.dataclass",
      );
      return decorators.length > 0 || (outside !== "" && outside !== "abc.ABCMeta");
    })
  );
}

/** Whether the annotation at this site is acted upon, as a dataclass's or a web route's is. */
export function readsAnnotations({ module, node }: Site): boolean {
  const statement = [node, ...ancestors(node)].find(isStatement) ?? node;
  const [around] = definitionsAround(statement);
  const owner = around && isClass(around) ? bindingOf(module, around) : undefined;
  if (isDefinition(statement)) {
    const definition = bindingOf(module, statement);
    return !isPlainFunction(definition) || (owner !== undefined && isOpenClass(owner));
  }
  if (!owner) return false;
  const { classes, outsideBases } = lineageOf(owner);
  // A base, a metaclass or a decorator of the project's own may make fields of them too.
  return (
    classes.length > 1 ||
    outsideBases.length > 0 ||
    decoratorsOf(owner.node).length > 0 ||
    isOpenClass(owner) ||
    /metaclass/.test(module.text.slice(owner.node.start, statement.start))
  );
}
