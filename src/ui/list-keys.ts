const PAGE_ROWS = 10;

/** How many rows each key moves in any list. */
// biome-ignore format: a table
export const ROWS_MOVED: Record<string, number> = {
  up: -1, k: -1, down: 1, j: 1,
  pageUp: -PAGE_ROWS, 'ctrl+b': -PAGE_ROWS, pageDown: PAGE_ROWS, 'ctrl+f': PAGE_ROWS,
  home: -Infinity, g: -Infinity, end: Infinity, G: Infinity,
};
