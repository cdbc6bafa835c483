import { decoratorNames, lineageOf } from "../../languages/python/codebase/classes.ts";
import {
  blockOf,
  decoratorsOf,
  parametersOf,
  undecorated,
} from "../../languages/python/codebase/definitions.ts";
import { outsideName, resolveExpression } from "../../languages/python/codebase/names.ts";
import { type Binding, scopeOf } from "../../languages/python/codebase/scope.ts";
import {
  ancestors,
  calledName,
  descendants,
  field,
  type Syntax,
} from "../../languages/python/codebase/syntax.ts";
import { STANDARD_LIBRARY } from "../../languages/python/standard-library.ts";
import {
  bindingOf,
  definitionsAround,
  isClass,
  isDefinition,
  isStatement,
} from "../compare/statements.ts";
import { callTaking } from "./mentions.ts";
import type { Prose } from "./prose.ts";
import type { Site } from "./world.ts";

/** Bases whose code never looks for a subclass's methods by a name of its own choosing. */
const QUIET_BASE =
  /^(\w+|(typing|typing_extensions)\.(Generic|NamedTuple|[A-Z]\w*(Mapping|Sequence|Set|Iterable|Iterator)|Dict|List|Tuple|Mapping|Sequence|Iterable|Iterator)|(collections|enum|abc)\.[\w.]+)$/;
/** Decorators that neither store what they get nor read its annotations or docstring. */
const QUIET_DECORATOR =
  /^([\w.]*(property|deprecated)|staticmethod|classmethod|functools\.(wraps|cache|lru_cache|total_ordering)|contextlib\.\w+|typing(_extensions)?\.(overload|override|final|no_type_check)|pytest(_asyncio)?\.[\w.]+|(unittest|mock)\.[\w.]+)$/;

const SHOWS_DOCSTRINGS = /^(cmd|xmlrpc|argparse|optparse)\./;
/** As in `__new__(cls, name, bases, namespace)`. */
const NAMESPACE_PARAMETER = 3;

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

/** Whether code that names no member may look into the class: a library's, or a metaclass's. */
export function isOpenClass(definition: Binding): boolean {
  const { classes, outsideBases } = lineageOf(definition);
  return (
    outsideBases.some((name) => !QUIET_BASE.test(name) || name === "type") ||
    classes.some((each) => isHandedToLibrary(each) || metaclassesOf(each).some(scansNamespace))
  );
}

/** Whether a library may show a definition's docstring, or act on its annotations. */
export function mayShow(definition: Binding, prose: Prose): boolean {
  const { classes, outsideBases } = lineageOf(definition);
  const shows = (base: string) =>
    !QUIET_BASE.test(base) &&
    (!STANDARD_LIBRARY.has(base.replace(/\..*/, "")) ||
      (prose === "docstring" && SHOWS_DOCSTRINGS.test(base)));
  return classes.some(isHandedToLibrary) || outsideBases.some(shows);
}

function isHandedToLibrary(definition: Binding): boolean {
  const metaclass = outsideName(definition.scope, metaclassArgumentOf(definition));
  return (
    foreignDecoratorsOf(definition).some((name) => name !== "dataclasses.dataclass") ||
    !/^(|abc\.ABCMeta)$/.test(metaclass)
  );
}

function metaclassArgumentOf({ node }: Binding): Syntax | undefined {
  return field(undecorated(node), "superclasses")?.children.find(
    ({ type, children }) => type === "keyword_argument" && children[0]?.text === "metaclass",
  )?.children[1];
}

/** The project's own metaclass that a class names, with its bases. */
export function metaclassesOf(definition: Binding): Binding[] {
  const target = resolveExpression(definition.scope, metaclassArgumentOf(definition));
  const named = target?.kind === "defined" ? target.bindings : [];
  return named.flatMap((each) => (each.kind === "class" ? lineageOf(each).classes : []));
}

/** Whether a metaclass does more with the namespace of a class than hand it on to `type`. */
function scansNamespace(metaclass: Binding): boolean {
  const makers = ["__new__", "__init__"].flatMap(
    (name) => scopeOf(metaclass).names.get(name) ?? [],
  );
  return makers.some(({ node }) => {
    const namespace = parametersOf(node)[NAMESPACE_PARAMETER]?.name;
    return descendants(blockOf(node)).some(
      (each) =>
        each.text === namespace &&
        each.parent?.type !== "subscript" &&
        !/^(__new__|__init__)$/.test(calledName(callTaking(each))) &&
        !/^(get|pop|setdefault)$/.test(field(each.parent, "attribute")?.text ?? ""),
    );
  });
}

/** Whether the annotation at this site is acted upon, as a dataclass's or a web route's is. */
export function readsAnnotations({ module, node }: Site): boolean {
  const statement = [node, ...ancestors(node)].find(isStatement) ?? node;
  const [around] = definitionsAround(statement);
  const owner = around && isClass(around) ? bindingOf(module, around) : undefined;
  if (isDefinition(statement)) {
    const definition = bindingOf(module, statement);
    return !isPlainFunction(definition) || (owner !== undefined && mayShow(owner, "annotation"));
  }
  if (!owner) return false;
  const { classes, outsideBases } = lineageOf(owner);
  // A hook, a metaclass or a decorator of the project's own may make fields of them too.
  const makesFields = (each: Binding) =>
    decoratorsOf(each.node).length > 0 ||
    metaclassesOf(each).length > 0 ||
    scopeOf(each).names.has("__init_subclass__");
  return (
    outsideBases.some((name) => /^typing\w*\.(NamedTuple|TypedDict|Protocol)$/.test(name)) ||
    classes.some(makesFields) ||
    mayShow(owner, "annotation")
  );
}
