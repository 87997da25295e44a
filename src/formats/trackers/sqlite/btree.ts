// Walks a table's b-tree in rowid order. A damaged page loses only the rows below it. No page is entered twice.
import { LIMITS } from '../../../model/limits.ts';
import { DamagedData, HEADER_BYTES, type Pages } from './pages.ts';
import { Varints } from './record.ts';

const PAGE_TYPE = { interior: 5, leaf: 13 };
/** SQLite's own limit. */
const DEEPEST_TREE = 20;

export interface Row {
  rowid: number;
  page: number;
  /** Throws DamagedData. */
  record(): Buffer;
}

interface TableVisitor {
  /** Returns whether to go on. */
  row(row: Row): boolean;
  damage(page: number, cause: string): void;
}

interface Cell {
  /** In an interior page, the largest rowid below `child`. */
  rowid: number;
  child: number;
  recordAt: number;
  recordBytes: number;
}

/** The rowids that a page may hold: above `low`, up to `high`. */
interface Bounds {
  low: number;
  high: number;
}

export const isInteriorPage = (type: number | undefined): boolean => type === PAGE_TYPE.interior;

/** Visits the rows past `afterRowid`, and returns whether it got to the last. */
export function scanTable(pages: Pages, root: number, afterRowid: number, visitor: TableVisitor): boolean {
  const entered = new Set<number>();
  const enter = (page: number): void => {
    if (entered.has(page)) throw new DamagedData('two links lead to it');
    entered.add(page);
  };

  const scanPage = (page: number, bounds: Bounds, depth: number): boolean => {
    let parsed: ReturnType<typeof parsePage>;
    try {
      enter(page);
      if (depth > DEEPEST_TREE) throw new DamagedData('the tree is too deep');
      parsed = parsePage(pages, page, bounds);
    } catch (error) {
      if (!(error instanceof DamagedData)) throw error;
      visitor.damage(page, error.message);
      return true;
    }
    const { bytes, cells, isLeaf } = parsed;
    return cells.every((cell, at) => {
      const { rowid, child } = cell;
      if (rowid <= afterRowid) return true;
      if (isLeaf) return visitor.row({ rowid, page, record: () => recordOf(pages, bytes, cell, enter) });
      return scanPage(child, { low: cells[at - 1]?.rowid ?? bounds.low, high: rowid }, depth + 1);
    });
  };
  return scanPage(root, { low: -Infinity, high: Infinity }, 1);
}

function parsePage(pages: Pages, page: number, { low, high }: Bounds) {
  const bytes = wholePage(pages, page);
  const start = page === 1 ? HEADER_BYTES : 0;
  const isLeaf = bytes[start] === PAGE_TYPE.leaf;
  if (!isLeaf && !isInteriorPage(bytes[start])) throw new DamagedData('it is not part of a table');
  const pointersAt = start + (isLeaf ? 8 : 12);
  const pointersEnd = pointersAt + 2 * bytes.readUInt16BE(start + 3);
  if (pointersEnd > pages.usableBytes) throw new DamagedData('it lists more rows than fit');
  if (isLeaf && pointersEnd === pointersAt && (low > -Infinity || high < Infinity)) {
    throw new DamagedData('it has lost its rows');
  }

  const cells: Cell[] = [];
  const varints = new Varints(bytes, 0);
  for (let pointerAt = pointersAt; pointerAt < pointersEnd; pointerAt += 2) {
    const at = bytes.readUInt16BE(pointerAt);
    if (at < pointersEnd || at + 4 > pages.usableBytes) throw new DamagedData('a row lies outside it');
    varints.at = isLeaf ? at : at + 4;
    const recordBytes = isLeaf ? varints.next() : 0;
    const rowid = varints.next();
    if (rowid <= (cells.at(-1)?.rowid ?? low) || rowid > high) throw new DamagedData('its rows are out of order');
    cells.push({ rowid, child: isLeaf ? 0 : bytes.readUInt32BE(at), recordAt: varints.at, recordBytes });
  }
  if (!isLeaf) cells.push({ rowid: high, child: bytes.readUInt32BE(start + 8), recordAt: 0, recordBytes: 0 });
  return { bytes, cells, isLeaf };
}

function wholePage(pages: Pages, page: number): Buffer {
  const bytes = pages.read(page);
  if (bytes.length < pages.pageBytes) throw new DamagedData('it lies past the end of the file');
  return bytes;
}

/** What does not fit in the leaf is in a chain of overflow pages, each of which starts with the next one's number. */
function recordOf(pages: Pages, leaf: Buffer, cell: Cell, enter: (page: number) => void): Buffer {
  const { usableBytes } = pages;
  const { recordAt, recordBytes } = cell;
  if (recordBytes < 0 || recordBytes > LIMITS.lineBytes) throw new DamagedData('a row is too large');
  const localBytes = bytesInLeaf(recordBytes, usableBytes);
  const localEnd = recordAt + localBytes;
  if (localEnd + (localBytes < recordBytes ? 4 : 0) > usableBytes) throw new DamagedData('a row runs past its page');
  const local = leaf.subarray(recordAt, localEnd);
  if (localBytes === recordBytes) return local;

  const parts = [local];
  let next = leaf.readUInt32BE(localEnd);
  for (let missing = recordBytes - localBytes; missing > 0; missing -= usableBytes - 4) {
    enter(next);
    const overflow = wholePage(pages, next);
    parts.push(overflow.subarray(4, usableBytes));
    next = overflow.readUInt32BE(0);
  }
  if (next !== 0) throw new DamagedData('a long row does not end where it should');
  return Buffer.concat(parts, recordBytes);
}

function bytesInLeaf(recordBytes: number, usableBytes: number): number {
  const most = usableBytes - 35;
  if (recordBytes <= most) return recordBytes;
  const least = Math.floor(((usableBytes - 12) * 32) / 255) - 23;
  const leavingFullPages = least + ((recordBytes - least) % (usableBytes - 4));
  return leavingFullPages <= most ? leavingFullPages : least;
}
