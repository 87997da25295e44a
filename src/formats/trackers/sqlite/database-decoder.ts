// Follows some tables of a SQLite database for a reader that knows what they mean. It takes no lock and writes nothing.
import type { Advance, PagedDecoder, PagedFile } from '../../../model/format.ts';
import type { Sink } from '../../../model/sink.ts';
import { DamageLog } from './damage-log.ts';
import { type Batch, FollowedTable } from './followed-table.ts';
import { HEADER_BYTES, schemaCookie } from './pages.ts';
import type { Value } from './record.ts';
import { LARGEST_JOURNAL_BYTES } from './rollback-journal.ts';
import { readSchema } from './schema.ts';
import { type NotReadable, type ReadTransaction, ReadTransactions } from './transactions.ts';

/** A batch must fit between two of the writer's commits, so it shrinks when it did not, and grows when it did. */
const BATCH_ROWS = { least: 32, most: 4096 };

const STALE_JOURNAL = 'a write was never finished (its -journal file is still there)';

/** `invalid`: the values make no sense. `rewritten`: they contradict what the sink was already given. */
export type RowEffect = 'changed' | 'unchanged' | 'invalid' | 'rewritten';

export interface TableReader {
  name: string;
  /** A row's values come in this order. */
  columns: readonly string[];
  /** Without these columns the database is another program's. */
  required: readonly string[];
  kind: 'appended' | 'updated';
  take(values: Value[]): RowEffect;
}

interface DatabaseOptions {
  /** A table's rows are taken only after all rows of the tables before it. */
  readers: readonly TableReader[];
  /** Whether to report a file that is too damaged to tell whose it is. */
  isKnownByName: boolean;
  nowMs(): number;
}

export class DatabaseDecoder implements PagedDecoder {
  private readonly transactions: ReadTransactions;
  private readonly damage: DamageLog;
  /** Undefined until the schema has been read, and empty for another program's database. */
  private tables?: FollowedTable[];
  private cookie?: number;
  private caughtUpVersion?: string;
  private batchRows = BATCH_ROWS.most;
  private hasChanged = true;
  private wasUnreadable = false;

  constructor(
    sink: Sink,
    private readonly options: DatabaseOptions,
  ) {
    this.transactions = new ReadTransactions(options.nowMs);
    this.damage = new DamageLog(sink);
  }

  advance(file: PagedFile): Advance {
    const transaction = this.transactions.take(file);
    if (typeof transaction === 'string') return this.whenNotReadable(transaction);
    const hasNewSchema = this.tables !== undefined && this.cookie !== cookieOf(transaction);
    if (hasNewSchema || this.wasUnreadable || this.damage.isOutdated(transaction)) {
      return transaction.stillHolds() ? 'rewritten' : 'busy';
    }
    if (!this.tables) return this.findTables(transaction);
    if (this.caughtUpVersion !== undefined) {
      const isRereading = this.startRereads(transaction);
      if (!isRereading && transaction.version === this.caughtUpVersion) return 'unchanged';
      this.caughtUpVersion = undefined;
    }
    return this.readBatches(transaction, this.tables);
  }

  private whenNotReadable(reason: NotReadable): Advance {
    if (reason === 'busy') return 'busy';
    if (reason === 'indexing') return 'more';
    if (reason === 'recovered' || this.tables) return 'rewritten';
    const tooLarge = `${STALE_JOURNAL}, and is over ${LARGEST_JOURNAL_BYTES >> 20} MiB, so nothing is read`;
    const message = reason === 'no-header' ? "the database's header is cut short or damaged" : tooLarge;
    if (this.options.isKnownByName) this.damage.reportOnce(message);
    this.wasUnreadable = true;
    return this.finishRound();
  }

  private findTables(transaction: ReadTransaction): Advance {
    const { readers, isKnownByName } = this.options;
    const schema = readSchema(
      transaction,
      readers.map(({ name }) => name),
    );
    const cookie = cookieOf(transaction);
    if (!transaction.stillHolds()) return 'busy';

    const tables = readers.flatMap(({ name, columns, required, kind }) => {
      const table = schema.tables.get(name);
      const isAsExpected = table && required.every((column) => table.columns.includes(column));
      return isAsExpected ? [new FollowedTable(table, columns, kind)] : [];
    });
    const isOurs = tables.length === readers.length;
    this.tables = isOurs ? tables : [];
    this.cookie = cookie;
    for (const damage of schema.damage) {
      this.damage.watch(damage.page, transaction);
      if (isOurs || isKnownByName) this.damage.report(damage, transaction);
    }
    this.startRereads(transaction);
    return 'more';
  }

  private startRereads({ version }: ReadTransaction): boolean {
    const nowMs = this.options.nowMs();
    return this.tables!.filter((table) => table.startRereadIfDue(version, nowMs)).length > 0;
  }

  private readBatches(transaction: ReadTransaction, tables: FollowedTable[]): Advance {
    const batches: Batch[] = [];
    for (const table of tables) {
      if (batches.at(-1)?.isLast !== false) batches.push(table.read(transaction, this.batchRows));
    }
    if (!transaction.stillHolds()) {
      this.batchRows = Math.max(BATCH_ROWS.least, this.batchRows >> 1);
      return 'busy';
    }
    this.batchRows = Math.min(BATCH_ROWS.most, this.batchRows + (this.batchRows >> 1));

    if (transaction.isUndone && tables.length > 0) this.damage.reportOnce(`${STALE_JOURNAL}, so it is left out`);
    for (const [at, batch] of batches.entries()) {
      if (batch.isEdited || !this.deliver(batch, this.options.readers[at]!, transaction)) return 'rewritten';
    }
    if (batches.at(-1)?.isLast === false) return 'more';
    this.caughtUpVersion = transaction.version;
    return this.finishRound();
  }

  /** Returns whether what the sink was already given still holds. */
  private deliver(batch: Batch, reader: TableReader, transaction: ReadTransaction): boolean {
    for (const damage of batch.damage) {
      this.damage.watch(damage.page, transaction);
      this.damage.report(damage, transaction);
    }
    for (const { page, values } of batch.rows) {
      const effect = reader.take(values);
      if (effect === 'rewritten') return false;
      if (effect === 'invalid')
        this.damage.report({ page, cause: `a row of ${reader.name} makes no sense` }, transaction);
      this.hasChanged ||= effect === 'changed';
    }
    batch.accept();
    return true;
  }

  private finishRound(): Advance {
    const hasChanged = this.damage.takeHasReported() || this.hasChanged;
    this.hasChanged = false;
    return hasChanged ? 'caught-up' : 'unchanged';
  }
}

function cookieOf(transaction: ReadTransaction): number | undefined {
  const firstPage = transaction.read(1);
  return firstPage.length < HEADER_BYTES ? undefined : schemaCookie(firstPage);
}
