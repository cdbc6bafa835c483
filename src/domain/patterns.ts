/** One pattern that matches wherever any of these does, so that each can be read alone. */
export function anyOf(patterns: readonly RegExp[], flags?: string): RegExp {
  return new RegExp(patterns.map(({ source }) => source).join("|"), flags);
}
