// A byte that is not UTF-8 reads as U+FFFD. In a name, that can split one series in two or make two into one.
import type { Sink } from '../../model/sink.ts';
import { type Place, quote, report } from './numbered-lines.ts';

const MOST_REPORTED = 100;

export class GarbledNames {
  private readonly seen = new Set<string>();
  private reportedCount = 0;

  constructor(private readonly sink: Sink) {}

  /** For the names in a table's first header. Every row uses them, so they cannot put a point in another series. */
  allow(name: string): void {
    this.seen.add(name);
  }

  /** Reports a garbled name the first time that it is used. */
  check(name: string | undefined, place: Place): void {
    if (!name?.includes('\ufffd') || this.seen.has(name) || this.reportedCount >= MOST_REPORTED) return;
    this.seen.add(name);
    this.reportedCount++;
    const risk = 'so its points may be in the wrong series; save the file as UTF-8';
    report(this.sink, place, `the name ${quote(name)} has bytes that are not UTF-8, ${risk}`);
  }
}
