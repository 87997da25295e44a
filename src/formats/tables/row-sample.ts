// Tells metrics from a data set by the first rows of a file.
import type { Column, Row } from './column.ts';
import type { Layout } from './layout.ts';

/** How many of a file's first lines, or records, are looked at. */
export const SAMPLE_SIZE = 300;

const PROSE_WORDS = 8;
const PROSE_CHARS = 200;
/** In a table without an axis, at least this share of the numbers' columns must be named like metrics. */
const LEAST_METRIC_SHARE = 0.25;

const isProse = (text: string): boolean =>
  !text.includes('[') && (text.length > PROSE_CHARS || text.split(' ', PROSE_WORDS).length === PROSE_WORDS);

export class RowSample {
  private rowCount = 0;
  private proseRowCount = 0;
  private hasAxis = false;
  private isLong = false;
  private hasDataSetName = false;
  private readonly numeric = new Set<Column>();
  private readonly textual = new Map<Column, Set<string>>();

  add({ columns, axis, series, long }: Layout, { texts }: Row): void {
    this.rowCount++;
    this.hasAxis ||= axis >= 0;
    this.isLong ||= long !== undefined && texts[long.value] === undefined;
    this.hasDataSetName ||= columns.some(({ meaning }) => meaning.isOfDataSet);
    if (columns.some((_, at) => isProse(texts[at] ?? ''))) this.proseRowCount++;
    for (const at of series) {
      const [column, text] = [columns[at]!, texts[at]];
      if (text === undefined) this.numeric.add(column);
      else if (text !== '' && column.meaning.role === 'plain') {
        this.textual.set(column, (this.textual.get(column) ?? new Set<string>()).add(text));
      }
    }
  }

  get findsMetrics(): boolean {
    const meanings = [...this.numeric].map(({ meaning }) => meaning);
    const metricCount = meanings.filter(({ isMetric }) => isMetric).length;
    const hasScore = meanings.some(({ isScore }) => isScore);
    const hasProse = this.proseRowCount * 2 > this.rowCount;
    const varyingTextCount = [...this.textual.values()].filter(({ size }) => size > 1).length;
    if (!this.hasAxis) {
      // Text that varies names what each row is about, as in a table of results by model.
      const isOfItems = this.hasDataSetName || hasProse || varyingTextCount > 0;
      return hasScore && !isOfItems && metricCount >= meanings.length * LEAST_METRIC_SHARE;
    }
    if (meanings.some(({ isOfTraining }) => isOfTraining)) return true;
    if (this.hasDataSetName) return false;
    if (hasProse) return hasScore && ![...this.textual.values()].some((texts) => [...texts].some(isProse));
    return this.isLong || metricCount > 0 || (meanings.length > 0 && varyingTextCount < 2);
  }
}
