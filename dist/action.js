import { loadAction } from "./index.js";
await (await loadAction()).main();
