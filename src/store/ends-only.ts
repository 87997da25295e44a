import type { PointBlock, SeriesWriter } from '../model/sink.ts';
import type { Columns } from './columns.ts';

/**
 * Keeps only the first and last point of a tag that was not asked for. Its name and times still affect how other tags
 * are read.
 */
export class EndsOnly implements SeriesWriter {
  constructor(private readonly columns: Columns) {}

  append(step: number, wallSec: number, value: number): void {
    this.columns.truncate(1);
    this.columns.append(step, wallSec, value);
  }

  appendAll({ steps, walls, values }: PointBlock, from: number, to: number): void {
    for (const at of [from, to - 1]) this.append(steps[at]!, walls[at]!, values[at]!);
  }
}
