// Which run, rank or fold a row belongs to, in a shared table. In one series, their repeated steps would look like resumes.
import { LIMITS } from '../../model/limits.ts';
import type { Sink } from '../../model/sink.ts';
import { labelAt, type Owner, type Row } from './column.ts';
import { EpochSteps } from './epoch-steps.ts';
import type { Layout } from './layout.ts';

export const MOST_RUNS = 10_000;

export interface CountingOwner extends Owner {
  steps: EpochSteps;
}

interface RunOwners {
  owner: CountingOwner;
  firstPart?: string;
  /** The ranks or folds after the first. */
  others?: Map<string, CountingOwner>;
}

const newOwner = (sink: Sink, suffix = ''): CountingOwner => ({ sink, suffix, steps: new EpochSteps() });

export class Owners {
  private readonly own: RunOwners;
  private readonly runs = new Map<string, RunOwners>();
  private ownName?: string;
  /**
   * A `rank` column may name a process, or be a measurement such as a matrix's rank. It names a process if the first
   * row in which it changes repeats a step.
   */
  private partsAre?: 'owners' | 'measurements';
  private highestStep = -Infinity;

  constructor(private readonly sink: Sink) {
    this.own = { owner: newOwner(sink) };
  }

  /** Undefined past the limit on runs or series. */
  of(layout: Layout, row: Row, step: number): CountingOwner | undefined {
    const run = this.runOf(layout, row);
    const isFurther = step > this.highestStep;
    if (isFurther) this.highestStep = step;
    if (!run || layout.parts.length === 0 || this.partsAre === 'measurements') return run?.owner;

    const given = layout.parts.filter((at) => row.texts[at] !== '');
    const part = given.map((at) => `${layout.columns[at]!.name} ${labelAt(row, at)}`).join(', ');
    if (part === '') return run.owner;
    run.firstPart ??= part;
    if (part === run.firstPart) return run.owner;
    this.partsAre ??= isFurther ? 'measurements' : 'owners';
    if (this.partsAre === 'measurements') return run.owner;
    run.others ??= new Map();
    if (!run.others.has(part) && run.others.size < LIMITS.seriesPerFile) {
      run.others.set(part, newOwner(run.owner.sink, ` (${part})`));
    }
    return run.others.get(part);
  }

  private runOf({ run, axis, long }: Layout, row: Row): RunOwners | undefined {
    // Without steps, a wide table has a row for each run.
    const name = long || axis >= 0 ? labelAt(row, run) : '';
    if (name === '' || name === '.') return this.own;
    // Many jobs put their id in every row. While there is only one, a wide table belongs to its folder's run.
    if (!long) this.ownName ??= name;
    if (name === this.ownName) return this.own;
    if (!this.runs.has(name) && this.runs.size < MOST_RUNS) this.addRun(name);
    return this.runs.get(name);
  }

  private addRun(name: string): void {
    const { ownName } = this;
    if (ownName !== undefined) this.sink.facts({ runId: ownName, runName: ownName });
    const sink = this.sink.run(name);
    sink.facts({ runName: name });
    this.runs.set(name, { owner: newOwner(sink) });
  }
}
