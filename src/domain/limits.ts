const MEBIBYTE = 1024 * 1024;

/** Well above real use. Input past one of these is refused, or widens the selection. */
export const LIMITS = {
  sourceBytes: 8 * MEBIBYTE,
  syntaxDepth: 1000,
  storedBytes: 256 * MEBIBYTE,
} as const;
