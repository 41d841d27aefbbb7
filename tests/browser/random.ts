// Seeded choices, so that a failure comes back with its seed.

export class Random {
  constructor(private state: number) {}

  /** A linear congruential generator, of which only the high bits are used. */
  below(limit: number) {
    this.state = (Math.imul(this.state, 1_664_525) + 1_013_904_223) >>> 0;
    return Math.floor((this.state / 2 ** 32) * limit);
  }

  pick<T>(items: T[]) {
    return items[this.below(items.length)];
  }
}

/** As for the native tests, `PHISCOPE_SEED` and `PHISCOPE_CASES` ask for others than the first few. */
export function seeds(usualCount: number) {
  const first = Number(process.env.PHISCOPE_SEED ?? 0);
  const length = Number(process.env.PHISCOPE_CASES ?? usualCount);
  return Array.from({ length }, (_, index) => first + index);
}
