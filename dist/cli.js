#!/usr/bin/env node
import { createRequire } from "node:module";
// From Node 22.1 on, later starts skip compiling.
createRequire(import.meta.url)("node:module").enableCompileCache?.();
const { loadCli } = await import("./index.js");
await (await loadCli()).main();
