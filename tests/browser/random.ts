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

/** `PHISCOPE_SEEDS=100..200` asks for others than the first few. */
export function seeds(count: number) {
  const [first, end] = process.env.PHISCOPE_SEEDS?.split('..').map(Number) ?? [0, count];
  return Array.from({ length: end - first }, (_, index) => first + index);
}
