// Reports each fault of a database once, though its pages are read again and again, and notices when one is mended.
import type { Sink } from '../../../model/sink.ts';
import type { Geometry, Pages } from './pages.ts';
import type { Damage } from './schema.ts';

const MOST_WATCHED_PAGES = 8;

export class DamageLog {
  private readonly reported = new Set<number | string>();
  private readonly watched = new Map<number, Buffer>();
  private hasReported = false;

  constructor(private readonly sink: Sink) {}

  report({ page, cause }: Damage, { pageBytes }: Geometry): void {
    if (!this.isNew(page)) return;
    this.sink.problem(`page ${page} of the database is damaged: ${cause}`, Math.max(0, page - 1) * pageBytes);
  }

  reportOnce(message: string): void {
    if (this.isNew(message)) this.sink.problem(message);
  }

  /** A file that is still being copied gains its pages without a change to its header. */
  watch(page: number, pages: Pages): void {
    if (this.watched.size < MOST_WATCHED_PAGES) this.watched.set(page, pages.read(page));
  }

  isOutdated(pages: Pages): boolean {
    return [...this.watched].some(([page, bytes]) => !pages.read(page).equals(bytes));
  }

  /** Whether anything was reported since the last call. */
  takeHasReported(): boolean {
    const { hasReported } = this;
    this.hasReported = false;
    return hasReported;
  }

  private isNew(key: number | string): boolean {
    if (this.reported.has(key)) return false;
    this.reported.add(key);
    this.hasReported = true;
    return true;
  }
}
