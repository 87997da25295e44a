// One trace file of bounded size. When it is full, a summary replaces all but its newest lines, in one rename. Lines
// that the disk has not taken count towards the same bound, so an outage of any length loses no count or total.
import { TRACE_START } from '../trace-lines.ts';
import { Edition } from './edition.ts';
import { Summary } from './summary.ts';

/** The share of the limit that stays in full detail. */
const KEPT_SHARE = 0.125;

export class TraceFile {
  private readonly summary = new Summary();
  private edition: Edition;
  /** The one that was flushed last, and may have a file open. */
  private onDisk: Edition | undefined;
  private detailBytes = 0;
  /** A summary, and every line since it was taken. */
  private next: { edition: Edition; detailBytes: number } | undefined;

  constructor(
    private readonly path: string,
    private readonly limitBytes: number,
  ) {
    this.edition = new Edition(path, TRACE_START);
  }

  get isBehind(): boolean {
    return this.edition.isBehind;
  }

  /** Takes whole lines. */
  add(bytes: Buffer): void {
    this.summary.add(bytes);
    this.edition.add(bytes);
    this.detailBytes += bytes.length;
    if (this.next) {
      this.next.edition.add(bytes);
      this.next.detailBytes += bytes.length;
    } else if (this.detailBytes >= this.limitBytes * (1 - KEPT_SHARE)) {
      this.next = { edition: new Edition(this.path, this.summary.text()), detailBytes: 0 };
    }
    if (this.next && this.detailBytes >= this.limitBytes) {
      ({ edition: this.edition, detailBytes: this.detailBytes } = this.next);
      this.next = undefined;
    }
  }

  /** One call at a time. After a failure, the next goes on from the very byte. */
  async flush(): Promise<void> {
    const { edition, onDisk } = this;
    this.onDisk = edition;
    if (onDisk !== edition) await onDisk?.close();
    await edition.flush();
  }

  async close(): Promise<void> {
    await this.onDisk?.close();
  }
}
