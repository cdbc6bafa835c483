import type { Span } from "./source.ts";

/** Of spans that are in order and do not overlap, the one that holds the offset. */
export function spanAt<Each extends Span>(
  spans: readonly Each[],
  offset: number,
): Each | undefined {
  let low = -1;
  for (let high = spans.length; high - low > 1; ) {
    const middle = (low + high) >> 1;
    if ((spans[middle] as Each).start <= offset) low = middle;
    else high = middle;
  }
  const span = spans[low];
  return span && span.end > offset ? span : undefined;
}

/** How many of these ascending numbers are lower than the limit. */
export function countBelow(numbers: ArrayLike<number>, limit: number): number {
  let count = 0;
  for (let high = numbers.length; count < high; ) {
    const middle = (count + high) >> 1;
    if ((numbers[middle] as number) < limit) count = middle + 1;
    else high = middle;
  }
  return count;
}
