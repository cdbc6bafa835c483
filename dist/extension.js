import { loadExtension } from "./index.js";
export default async (pi) => (await loadExtension()).main(pi);
