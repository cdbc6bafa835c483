import { dirname, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";

export const CHECKOUT = resolve(dirname(fileURLToPath(import.meta.url)), "../..");
export const DIST = join(CHECKOUT, "dist");

/** The virtual environment that `npm test` sets up, with pytest and its plugins. */
export const VENV = process.env.TESTS_DIET_TEST_VENV ?? join(CHECKOUT, ".venv");
export const VENV_BIN = join(VENV, process.platform === "win32" ? "Scripts" : "bin");
