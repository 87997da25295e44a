// Follows one table by rowid, a batch at a time, and now and then rereads the rows it has seen to notice edits.
import { crc32 } from 'node:zlib';
import { type Row, scanTable } from './btree.ts';
import { DamagedData, type Pages } from './pages.ts';
import { decodeRecord, type Value } from './record.ts';
import type { Damage, Table } from './schema.ts';

/** The pause between rereads of old rows, per row. It keeps rereads to about 1% of the time. */
const REST_MS_PER_ROW = { appended: 0.05, updated: 0.25 };
/** A small table, whose pause would be shorter than this, is reread at every change. */
const SHORTEST_REST_MS = 100;

/** A place in the table, and a digest of the rows up to it. */
interface Mark {
  rowid: number;
  digest: number;
  rowCount: number;
}

const START: Mark = { rowid: -Infinity, digest: 0, rowCount: 0 };

interface TableRow {
  page: number;
  values: Value[];
}

export interface Batch {
  rows: TableRow[];
  damage: Damage[];
  isLast: boolean;
  /** Rows that were read before are gone or different. */
  isEdited: boolean;
  /** Moves the table on. Until then the same rows are read again. */
  accept(): void;
}

export class FollowedTable {
  private readonly slots: (number | undefined)[];
  private last = START;
  /** Every read starts with the last row seen, since SQLite gives a deleted last row's id to the next new one. */
  private beforeLast = START;
  /** Set while rereading old rows. */
  private reread?: Mark;
  private rereadVersion?: string;
  private rereadStartMs = -Infinity;

  /** Rows of an `updated` table are known by the first wanted column alone, and come again with each reread. */
  constructor(
    private readonly table: Table,
    wanted: readonly string[],
    private readonly kind: keyof typeof REST_MS_PER_ROW,
  ) {
    this.slots = table.columns.map((name) => (wanted.includes(name) ? wanted.indexOf(name) : undefined));
  }

  /**
   * Starts a reread if the database has changed since the last one and the table has rested. Returns whether it did.
   */
  startRereadIfDue(version: string, nowMs: number): boolean {
    const restMs = this.last.rowCount * REST_MS_PER_ROW[this.kind];
    const isResting = restMs >= SHORTEST_REST_MS && nowMs - this.rereadStartMs < restMs;
    if (version === this.rereadVersion || isResting) return false;
    this.reread = START;
    this.rereadVersion = version;
    this.rereadStartMs = nowMs;
    return true;
  }

  read(pages: Pages, mostRows: number): Batch {
    const { last } = this;
    const rows: TableRow[] = [];
    const damage: Damage[] = [];
    let mark = this.reread ?? this.beforeLast;
    let before = mark;
    let meetsLast = mark.rowid === last.rowid;
    const stopCount = mark.rowCount + mostRows;

    const isLast = scanTable(pages, this.table.root, mark.rowid, {
      damage: (page, cause) => damage.push({ page, cause }),
      row: (row) => {
        before = mark;
        const digest = this.take(row, mark.digest, rows, damage);
        mark = { rowid: row.rowid, digest, rowCount: mark.rowCount + 1 };
        meetsLast ||= mark.rowid === last.rowid && digest === last.digest && mark.rowCount === last.rowCount;
        return mark.rowCount < stopCount;
      },
    });

    const isPastOldRows = isLast || mark.rowid >= last.rowid;
    const accept = (): void => {
      this.reread = isPastOldRows ? undefined : mark;
      if (isPastOldRows) [this.beforeLast, this.last] = [before, mark];
    };
    return { rows, damage, isLast, isEdited: isPastOldRows && !meetsLast, accept };
  }

  /** Returns the digest with this row in it. */
  private take(row: Row, digestBefore: number, rows: TableRow[], damage: Damage[]): number {
    let digest = digestBefore;
    try {
      const record = row.record();
      if (this.kind === 'appended') {
        digest = crc32(record, digest);
        if (row.rowid <= this.last.rowid) return digest;
      }
      const values = decodeRecord(record, this.slots);
      rows.push({ page: row.page, values });
      return this.kind === 'updated' ? crc32(String(values[0]), digest) : digest;
    } catch (error) {
      if (!(error instanceof DamagedData)) throw error;
      damage.push({ page: row.page, cause: error.message });
      return digest;
    }
  }
}
