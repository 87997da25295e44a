// Asks chokidar to report the next write of a quiet job. Polling alone keeps the data right; this only cuts the delay.
import { posix } from 'node:path';
import type { FSWatcher } from 'chokidar';

/** A job can write hundreds of times a second. Past this, polling is cheaper than being told of each write. */
const MOST_EVENTS_PER_TURN = 12;

export class Waker {
  private watcher?: FSWatcher;
  private watched = '';
  private events = 0;

  constructor(private readonly onChange: (path: string) => void) {}

  /** Call once a turn. Without `folders`, as while the job is writing, what is watched stays as it is. */
  async watch(folders?: string[]): Promise<void> {
    this.events = 0;
    const key = folders?.join('\0') ?? '';
    if (!folders || key === this.watched) return;
    this.close();
    this.watched = key;
    if (folders.length === 0) return;
    const { watch } = await import('chokidar');
    if (this.watched !== key || this.watcher) return;
    // Only the folders themselves: their raw events name the file, and a watch per file would cost memory.
    const ignored = (path: string): boolean => !folders.includes(path);
    this.watcher = watch(folders, { depth: 0, ignoreInitial: true, ignored });
    this.watcher.on('raw', (_, name, details) => {
      this.onChange(posix.join((details as { watchedPath?: string }).watchedPath ?? '', name ?? ''));
      if (++this.events > MOST_EVENTS_PER_TURN) this.close();
    });
    // Such as running out of inotify watches. Polling goes on, and the same folders are not tried again.
    this.watcher.on('error', () => this.stopWatcher());
  }

  close(): void {
    this.watched = '';
    this.stopWatcher();
  }

  private stopWatcher(): void {
    void this.watcher?.close();
    this.watcher = undefined;
  }
}
