import type { MetricStats, Summary } from '../../model/stats.ts';
import { faint } from '../text/style.ts';
import type { Column } from './columns.ts';

export const UNKNOWN = faint('-');
/** Eight cells of number, and a gap. */
export const NUMBER_WIDTH = 9;

export function estimateMark(name: keyof MetricStats, { approximate, isRough }: Summary): string {
  const isEstimate = name === 't95' || name === 't99' ? approximate : isRough && name !== 'min' && name !== 'max';
  return isEstimate ? '≈' : '';
}

export function statColumn<Row extends { summary: Summary }>(
  name: keyof MetricStats,
  priority: number,
  format: (value: number, row: Row) => string,
): Column<Row> {
  const isPercentile = name === 't95' || name === 't99';
  const cell = (row: Row): string => {
    const value = row.summary.stats?.[name];
    return value === undefined || Number.isNaN(value) ? UNKNOWN : estimateMark(name, row.summary) + format(value, row);
  };
  return { heading: name, width: NUMBER_WIDTH + Number(isPercentile), priority, cell };
}
