import { type ProjectPath, pathOf } from "../domain/ids.ts";
import type { Decision } from "../domain/selection.ts";

/** A map that knows only some test files decides for those, and the static graph for the rest. */
export function unite(
  mapped: Decision,
  graphed: Decision,
  isKnown: (path: ProjectPath) => boolean,
): Decision {
  const wholesale = [mapped, graphed].find(({ selection }) => selection.kind === "all");
  if (wholesale) return wholesale;
  const filesOf = ({ selection }: Decision) => (selection.kind === "some" ? selection.files : []);
  const files = [...filesOf(mapped), ...filesOf(graphed).filter(({ path }) => !isKnown(path))];
  const [first, ...rest] = new Map(files.map((file) => [file.path, file])).values();
  return {
    ...mapped,
    selection: first ? { kind: "some", files: [first, ...rest] } : mapped.selection,
    explain(test) {
      const byMap = mapped.explain(test);
      return byMap.selected || isKnown(pathOf(test)) ? byMap : graphed.explain(test);
    },
  };
}
