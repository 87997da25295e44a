import { closeSync, mkdirSync, openSync, writeSync } from 'node:fs';
import { join } from 'node:path';

/** Where a trace's bytes go. Either call may throw. */
export interface TraceOutput {
  /** Returns how many of the bytes were taken. */
  write(bytes: Uint8Array): number;
  close(): void;
}

/** A new `<stem>.trace.json`, created with its folder on the first write. No existing file is touched. */
export class TraceFile implements TraceOutput {
  private descriptor: number | undefined;

  constructor(
    private readonly folder: string,
    private readonly stem: string,
  ) {}

  write(bytes: Uint8Array): number {
    this.descriptor ??= this.create();
    return writeSync(this.descriptor, bytes);
  }

  close(): void {
    if (this.descriptor !== undefined) closeSync(this.descriptor);
  }

  private create(): number {
    mkdirSync(this.folder, { recursive: true });
    for (let attempt = 0; ; attempt++) {
      const suffix = attempt === 0 ? '' : `.${attempt}`;
      try {
        return openSync(join(this.folder, `${this.stem}${suffix}.trace.json`), 'wx');
      } catch (error) {
        if ((error as NodeJS.ErrnoException).code !== 'EEXIST') throw error;
      }
    }
  }
}
