/** Lets a script use the helpers that take vitest's `t`, and cleans up after them. */
export async function withCleanup(work) {
  const cleanups = [];
  try {
    return await work({ onTestFinished: (cleanup) => cleanups.unshift(cleanup) });
  } finally {
    for (const cleanup of cleanups) await cleanup();
  }
}
