/** Relative to the project's root, with `/`. In a monorepo it may start with `../`. */
export type ProjectPath = string;

/** `path::Class::name`: one test function, without parameters. */
export type TestId = string;

/** One pytest item: a `TestId`, plus `[parameters]` if it has any. */
export type NodeId = string;

export function pathOf(id: NodeId): ProjectPath {
  const end = id.indexOf("::");
  return end < 0 ? id : id.slice(0, end);
}

export function testOf(id: NodeId): TestId {
  // A folder may have brackets in its name, and parameters may hold anything.
  const parameters = id.indexOf("[", pathOf(id).length);
  return parameters < 0 ? id : id.slice(0, parameters);
}

/** The id without its path, such as `TestCart::test_empty`. */
export function withoutPath(id: TestId): string {
  return id.slice(pathOf(id).length + "::".length) || id;
}

/** The id that a test of this name would have in the same class or file. */
export function siblingId(id: TestId, name: string): TestId {
  return `${id.slice(0, id.lastIndexOf("::"))}::${name}`;
}

/** The start of a project path as someone typed it, perhaps with `./` or backslashes. */
export function pathPrefix(typed = ""): string {
  return typed.replaceAll("\\", "/").replace(/^\.(\/|$)/, "");
}
