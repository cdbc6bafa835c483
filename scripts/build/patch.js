/** A change to a library's code. `assertMatched` fails the build once the library has moved on. */
export function createPatch(purpose, pattern, replacement) {
  let matched = false;
  return {
    apply: (code) =>
      code.replace(pattern, () => {
        matched = true;
        return replacement;
      }),
    assertMatched() {
      if (!matched) throw new Error(`The patch that ${purpose} no longer matches ${pattern}`);
    },
  };
}
