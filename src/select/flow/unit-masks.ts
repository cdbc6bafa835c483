import { type LineGroup, RETIRED } from "../../domain/test-map.ts";

/** A set of units, one bit each: a union or an intersection of thousands is one operation. */
export type UnitMask = bigint;

const DIGIT_BITS = 4;

export function maskOf(units: Iterable<number>): UnitMask {
  const digits: number[] = [0];
  for (const unit of units) {
    const place = Math.floor(unit / DIGIT_BITS);
    digits[place] = (digits[place] ?? 0) | (1 << (unit % DIGIT_BITS));
  }
  return BigInt(
    `0x${Array.from(digits, (digit = 0) => digit.toString(16))
      .reverse()
      .join("")}`,
  );
}

export function maskOfGroup([, runs]: LineGroup): UnitMask {
  const bits = runs.map((length, index) => (index % 2 ? "1" : "0").repeat(length));
  return BigInt(`0b0${bits.reverse().join("")}`);
}

export function withoutRetired(mask: UnitMask): UnitMask {
  return mask & ~(1n << BigInt(RETIRED));
}
