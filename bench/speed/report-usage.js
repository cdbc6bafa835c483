// Preloaded into each Node process that is measured.
import { writeFileSync } from "node:fs";
import { usageOf } from "./usage.js";

process.on("exit", () =>
  writeFileSync(process.env.BENCH_USAGE_FILE, JSON.stringify(usageOf(process.pid))),
);
