// Batches come from each shard in turn, and a shard is built on first use. That cold cache is why the first steps
// are slow, as they are in a real job.
import type { Random } from './random.ts';
import { drawSpirals, type Examples, FEATURE_COUNT } from './spirals.ts';

const SHARD_COUNT = 4;
const EXAMPLES_PER_SHARD = 80_000;

export class DataLoader {
  private readonly shards: Examples[] = [];
  private batchesServed = 0;

  constructor(
    private readonly batchSize: number,
    private readonly random: Random,
  ) {}

  nextBatch(): Examples {
    const shard = this.shard(this.batchesServed++ % SHARD_COUNT);
    const features = new Float64Array(this.batchSize * FEATURE_COUNT);
    const labels = new Uint8Array(this.batchSize);
    for (let row = 0; row < this.batchSize; row++) {
      const pick = this.random.below(EXAMPLES_PER_SHARD);
      features.set(shard.features.subarray(pick * FEATURE_COUNT, (pick + 1) * FEATURE_COUNT), row * FEATURE_COUNT);
      labels[row] = shard.labels[pick]!;
    }
    return { features, labels };
  }

  private shard(index: number): Examples {
    this.shards[index] ??= drawSpirals(EXAMPLES_PER_SHARD, this.random);
    return this.shards[index];
  }
}
