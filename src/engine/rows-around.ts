/** The rows that could be in view of a cursor, in a pane of `rows` lines. */
export function rowsAround<Item, Row>(
  items: readonly Item[],
  cursor: number,
  rows: number,
  toRow: (item: Item, index: number) => Row,
): Row[] {
  const middle = Math.min(cursor, items.length - 1);
  const first = Math.max(0, middle - rows);
  return items.slice(first, middle + rows + 1).map((item, at) => toRow(item, first + at));
}
