import { spawnSync } from "node:child_process";
import { join, resolve } from "node:path";

export const CHECKOUT = resolve(import.meta.dirname, "..");
export const inCheckout = (...parts) => join(CHECKOUT, ...parts);

export const inVenv = (program) =>
  inCheckout(".venv", process.platform === "win32" ? "Scripts" : "bin", program);

/** Runs a program in the checkout, and ends this script if it fails. */
export function mustRun(command, args, options = {}) {
  const { status, error } = spawnSync(command, args, {
    cwd: CHECKOUT,
    stdio: "inherit",
    ...options,
  });
  if (error) console.error(`Could not run ${command}: ${error.message}`);
  if (status !== 0) process.exit(status ?? 1);
}
