// One bundle serves all three entries. Each loads lazily, so none pays for the others' libraries.
export const loadCli = () => import("./cli/main.ts");
export const loadAction = () => import("./action/main.ts");
export const loadExtension = () => import("./pi/main.ts");
