const CHARACTERS_PER_TOKEN = 4;

/** What a model writes for one test, with some room for the new code of the few that need it. */
export const VERDICT_TOKENS = 100;

export function tokensIn(characters: number): number {
  return Math.ceil(characters / CHARACTERS_PER_TOKEN);
}

export function charactersIn(tokens: number): number {
  return tokens * CHARACTERS_PER_TOKEN;
}
