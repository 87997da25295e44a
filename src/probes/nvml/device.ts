// One opened GPU. Each field fails alone, and a sample holds only what the driver answered for it.
import type { GpuSample } from '../../model/hardware.ts';
import type { NvmlCall } from './library.ts';
import { type Alternatives, type GpuFields, IDENTITY_QUERIES, POLLED_QUERIES, type Query } from './queries.ts';
import { isLastingFailure, Status } from './status.ts';

export class NvmlDevice {
  private readonly refused = new Set<Query>();
  private readonly identity = new Map<Alternatives, GpuFields>();

  constructor(
    private readonly call: NvmlCall,
    private readonly index: number,
    private readonly handle: unknown,
  ) {}

  async sample(): Promise<GpuSample> {
    const sample: GpuSample = { index: this.index };
    for (const alternatives of IDENTITY_QUERIES) {
      const fields = this.identity.get(alternatives) ?? (await this.ask(alternatives));
      if (fields) this.identity.set(alternatives, fields);
      Object.assign(sample, fields);
    }
    for (const alternatives of POLLED_QUERIES) Object.assign(sample, await this.ask(alternatives));
    return sample;
  }

  private async ask(alternatives: Alternatives): Promise<GpuFields | undefined> {
    for (const query of alternatives) {
      if (this.refused.has(query)) continue;
      const answer = Buffer.alloc(query.answerBytes);
      if (query.structVersion) answer.writeUInt32LE(query.answerBytes | (query.structVersion << 24));
      const status = await this.call(query.name, this.handle, ...(query.args?.(answer) ?? [answer]));
      if (status === Status.success) return query.decode(answer);
      // A passing failure leaves a gap: the older call measures differently, and would make the series jump.
      if (!isLastingFailure(status)) return undefined;
      this.refused.add(query);
    }
    return undefined;
  }
}
