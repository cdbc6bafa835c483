// Python is not here: pytest's own configuration decides what its tests are.
export { cpp } from "./cpp.ts";
export { csharp } from "./csharp.ts";
export { dart } from "./dart.ts";
export { elixir } from "./elixir.ts";
export { go } from "./go.ts";
export { java } from "./java.ts";
export { javascript } from "./javascript.ts";
export { kotlin } from "./kotlin.ts";
export { lua } from "./lua.ts";
export { php } from "./php.ts";
export { ruby } from "./ruby.ts";
export { rust } from "./rust.ts";
export { scala } from "./scala.ts";
export { swift } from "./swift.ts";
export { typescript } from "./typescript.ts";
