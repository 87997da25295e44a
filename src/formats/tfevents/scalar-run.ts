// Decodes long runs of plain scalar records in WebAssembly. It gives the same points as the TypeScript decoder.
import { appendBlock, type PointBlock } from '../../model/sink.ts';
import { nextHeader } from './record-frame.ts';
import { INPUT, LAYOUT, MOST_INPUT_BYTES, MOST_POINTS, newScanMemory, TAG_BYTES } from './scan-memory.ts';
import { MOST_PARTS, PartScanner } from './scan-parts.ts';
import type { Tags } from './tags.ts';

/** A live job's few new records are not worth the module's memory. */
export const FEWEST_BYTES = 64 * 1024;
/** Small enough that a part's points fit in a lane. */
const PART_BYTES = Math.ceil(MOST_INPUT_BYTES / MOST_PARTS);
/** A piece's first records are left to the TypeScript decoder, so no part starts among them. */
const LEAD_BYTES = 8192;
/** Among scalars, the next record starts within this. */
const LONGEST_SEARCH_BYTES = 512;

export class ScalarRuns {
  private static shared?: ScalarRuns | null;
  private readonly memory = newScanMemory();
  private readonly scanner = new PartScanner(this.memory);
  private readonly bytes = Buffer.from(this.memory.buffer);
  private readonly view = new DataView(this.memory.buffer);
  private readonly blocks: PointBlock[];
  private end = INPUT;

  /** Valid until the next call. Undefined when the TypeScript decoder must be used instead. */
  static over(bytes: Buffer): ScalarRuns | undefined {
    if (bytes.length < FEWEST_BYTES || bytes.length > MOST_INPUT_BYTES) return undefined;
    try {
      if (ScalarRuns.shared === undefined) ScalarRuns.shared = new ScalarRuns();
    } catch {
      // WebAssembly reserves gigabytes of addresses, which `ulimit -v` on a login node can forbid.
      ScalarRuns.shared = null;
    }
    return ScalarRuns.shared?.load(bytes);
  }

  private constructor() {
    this.blocks = LAYOUT.map(({ columns }) => {
      const column = (at: number): Float64Array =>
        new Float64Array(this.memory.buffer, columns + at * 8 * MOST_POINTS, MOST_POINTS);
      return { steps: column(0), walls: column(1), values: column(2) };
    });
  }

  /** Returns the position of the first record that it did not take. */
  decode(from: number, known: Tags): number {
    const { view } = this;
    for (let at = INPUT + from; ; ) {
      const { lane, end, tagsEnd } = this.scanner.scan(at, this.end);
      for (let entry = LAYOUT[lane]!.tags, first = 0; entry < tagsEnd; entry += TAG_BYTES) {
        const { writer } = known.at(view, view.getInt32(entry, true) + 6, view.getInt32(entry + 4, true) - 7);
        const count = view.getInt32(entry + 8, true);
        appendBlock(writer, this.blocks[lane]!, first, first + count);
        first += count;
      }
      if (end === at) return end - INPUT;
      at = end;
    }
  }

  private load(bytes: Buffer): this {
    this.scanner.clear();
    this.end = INPUT + bytes.length;
    let [copied, from] = [0, -1];
    // Each part is offered as soon as it is copied, so that the second thread works while the next one is.
    for (let at = LEAD_BYTES; at + LONGEST_SEARCH_BYTES < bytes.length; at += PART_BYTES) {
      copied += bytes.copy(this.bytes, INPUT + copied, copied, at + LONGEST_SEARCH_BYTES);
      const next = nextHeader(this.view, INPUT + at, INPUT + copied);
      if (from >= 0) this.scanner.offer(from, next);
      from = next;
    }
    bytes.copy(this.bytes, INPUT + copied, copied);
    this.scanner.offer(from, this.end);
    return this;
  }
}
