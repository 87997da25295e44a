// A long list, of which only the rows near its cursor travel to the screen.
import { clamp } from './clamp.ts';
import type { Cursor } from './view-request.ts';

export interface Listed {
  index: number;
  key: string;
}

export interface List<Row> {
  total: number;
  rows: (Row & Listed)[];
}

export const EMPTY_LIST: List<never> = { total: 0, rows: [] };

export function indexAt<Item>(items: readonly Item[], { index, key }: Cursor, keyOf: (item: Item) => string): number {
  const found = key === undefined ? -1 : items.findIndex((item) => keyOf(item) === key);
  return found >= 0 ? found : clamp(index, 0, items.length - 1);
}

export function listAround<Item, Row>(
  items: readonly Item[],
  cursor: Cursor,
  rows: number,
  keyOf: (item: Item) => string,
  toRow: (item: Item) => Row,
): List<Row> {
  const middle = indexAt(items, cursor, keyOf);
  const first = Math.max(0, middle - rows);
  const near = items.slice(first, middle + rows + 1);
  return {
    total: items.length,
    rows: near.map((item, at) => ({ ...toRow(item), index: first + at, key: keyOf(item) })),
  };
}

/** For rows that the screen has in full, and that are known by their place alone. */
export const wholeList = <Row>(rows: readonly Row[]): List<Row> => ({
  total: rows.length,
  rows: rows.map((row, index) => ({ ...row, index, key: String(index) })),
});

export function selectedIn({ total, rows }: List<unknown>, { index, key }: Cursor): number {
  return rows.find((row) => row.key === key)?.index ?? clamp(index, 0, total - 1);
}

export function selectedRow<Row>(list: List<Row>, cursor: Cursor): (Row & Listed) | undefined {
  const selected = selectedIn(list, cursor);
  return list.rows.find(({ index }) => index === selected);
}
