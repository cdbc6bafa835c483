import { fileURLToPath } from "node:url";
import { defineConfig } from "vitest/config";

const assets = fileURLToPath(new URL("test/support/assets.js", import.meta.url));

export default defineConfig({
  resolve: { alias: [{ find: /^.*\/system\/assets\.ts$/, replacement: assets }] },
  test: {
    include: ["test/**/*.test.js"],
    testTimeout: 180_000,
    hookTimeout: 180_000,
    maxWorkers: "100%",
    maxConcurrency: 2,
  },
});
