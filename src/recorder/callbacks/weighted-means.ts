/** The mean of each metric, over the batches that had it. */
export class WeightedMeans {
  private readonly sums = new Map<string, { total: number; weight: number }>();

  add(metrics: Readonly<Record<string, unknown>>, weight: number): void {
    for (const [name, value] of Object.entries(metrics)) {
      if (typeof value !== 'number') continue;
      const sum = this.sums.get(name) ?? { total: 0, weight: 0 };
      this.sums.set(name, { total: sum.total + value * weight, weight: sum.weight + weight });
    }
  }

  values(): Record<string, number> {
    return Object.fromEntries([...this.sums].map(([name, { total, weight }]) => [name, total / weight]));
  }
}
