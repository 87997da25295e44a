// What the rows of MLflow's SQL store mean.

import type { Sink } from '../../../model/sink.ts';
import { fromUnixTime } from '../../framing/dates.ts';
import { parsePythonLiteral } from '../../framing/settings.ts';
import type { RowEffect, TableReader } from '../sqlite/database-decoder.ts';
import type { Value } from '../sqlite/record.ts';
import { outcomeOf } from './values.ts';

const MOST_RUNS = 100_000;
const RUN_ID = /^[0-9a-f]{32}$/;

interface RunRow {
  /** Undefined for a run that is not shown. */
  sink?: Sink;
  isDeleted: boolean;
  /** The name and status last sent to the sink. Undefined for a run that only other tables mention. */
  description?: string;
}

export class MlflowTables {
  readonly readers: readonly TableReader[] = [
    {
      name: 'runs',
      columns: ['run_uuid', 'name', 'status', 'lifecycle_stage'],
      required: ['run_uuid', 'status'],
      kind: 'updated',
      take: (values) => this.takeRun(values),
    },
    {
      name: 'params',
      columns: ['run_uuid', 'key', 'value'],
      required: ['run_uuid', 'key', 'value'],
      kind: 'appended',
      take: (values) => this.takeParam(values),
    },
    {
      name: 'metrics',
      columns: ['run_uuid', 'key', 'value', 'timestamp', 'step', 'is_nan'],
      required: ['run_uuid', 'key', 'value', 'timestamp'],
      kind: 'appended',
      take: (values) => this.takeMetric(values),
    },
  ];
  private readonly runs = new Map<string, RunRow>();
  private isFull = false;

  constructor(private readonly sink: Sink) {}

  private takeRun([id, name, status, stage]: Value[]): RowEffect {
    if (typeof id !== 'string') return 'invalid';
    const isDeleted = stage === 'deleted';
    const run = this.runs.get(id) ?? this.addRun(id, isDeleted);
    if (run && run.isDeleted !== isDeleted) return 'rewritten';
    const description = `${status} ${name}`;
    if (!run?.sink || run.description === description) return 'unchanged';
    run.description = description;
    run.sink.facts({ runName: typeof name === 'string' && name !== '' ? name : undefined, outcome: outcomeOf(status) });
    return 'changed';
  }

  private takeParam([id, key, value]: Value[]): RowEffect {
    if (!isName(key) || typeof value !== 'string') return 'invalid';
    return this.writeToRun(id, (sink) => sink.settings({ [key]: parsePythonLiteral(value) }));
  }

  /** Schemas from before MLflow 1.0 have no `step` or `is_nan`. */
  private takeMetric([id, key, value, timestamp, step = 0, nanFlag = 0]: Value[]): RowEffect {
    const isValue = typeof value === 'number' && (nanFlag === 0 || (nanFlag === 1 && value === 0));
    if (!isValue || !isName(key) || typeof timestamp !== 'number' || typeof step !== 'number') return 'invalid';
    // MLflow stores NaN as a flag, and an infinity as the largest double.
    const unclamped = Math.abs(value) === Number.MAX_VALUE ? value * Infinity : value;
    return this.writeToRun(id, (sink) =>
      sink.series(key).append(step, fromUnixTime(timestamp), nanFlag ? NaN : unclamped),
    );
  }

  private writeToRun(id: Value, write: (sink: Sink) => void): RowEffect {
    if (typeof id !== 'string' || !(this.runs.has(id) || RUN_ID.test(id))) return 'invalid';
    const sink = (this.runs.get(id) ?? this.addUnlistedRun(id))?.sink;
    if (!sink) return 'unchanged';
    write(sink);
    return 'changed';
  }

  /** Its row may be on a damaged page, which is no reason to lose its metrics. */
  private addUnlistedRun(id: string): RunRow | undefined {
    const run = this.addRun(id, false);
    if (run) this.sink.problem(`run ${id} has values but is not in the table of runs`);
    return run;
  }

  private addRun(id: string, isDeleted: boolean): RunRow | undefined {
    if (this.runs.size >= MOST_RUNS) {
      if (!this.isFull) this.sink.problem(`more than ${MOST_RUNS} runs: the rest are skipped`);
      this.isFull = true;
      return undefined;
    }
    const run = { sink: isDeleted ? undefined : this.sink.run(id), isDeleted };
    this.runs.set(id, run);
    return run;
  }
}

/** Pages have no checksum, but a zero byte in a name shows that the page is damaged. */
const isName = (value: Value): value is string => typeof value === 'string' && !value.includes('\0');
