import type { Sink } from '../../model/sink.ts';
import type { Progress } from './progress.ts';

/** One metric of a line. */
export type Field = [tag: string, value: number];

/** What the readers of one file share. */
export interface ConsoleLog {
  sink: Sink;
  progress: Progress;
  /** Adds a note for the user, which holds for the rest of the file. A note is not a problem. */
  note(message: string): void;
  /** Whether the general reader has found a training line. If so, it gives the step and total until `claim`. */
  readonly isLearnt: boolean;
  /** Call before writing a training line's values. The general reader withdraws what it wrote, and stops. */
  claim(): void;
}
