import { join } from "node:path";
import { DIST } from "./paths.js";

/** Source that a test imports directly finds its grammars in the built bundle. */
export const assetPath = (...parts) => join(DIST, ...parts);
