// Every job's verdict in one list. A large sweep is judged a slice at a time, the rows in view first.

import { seedGroups } from '../../analysis/comparison/seeds.ts';
import { differingSettings } from '../../analysis/comparison/settings.ts';
import {
  type Contender,
  chooseRanked,
  contendersOf,
  sortValue,
  standingBy,
} from '../../analysis/comparison/standings.ts';
import type { Job } from '../../analysis/jobs/job.ts';
import type { JobOptions } from '../../model/job-options.ts';
import { listAround } from '../../model/list.ts';
import type { SettingValue } from '../../model/sink.ts';
import type { RunRow, RunsView } from '../../model/snapshot.ts';
import type { Ranking, SeedSpread } from '../../model/sweep.ts';
import type { JobState } from '../../model/verdict.ts';
import { isUnderWay } from '../../model/verdict.ts';
import type { RunQuery, ViewRequest } from '../../model/view-request.ts';
import { Run } from '../../store/run.ts';
import { settingText } from '../../wording/comparison.ts';
import { naturalKey } from '../../wording/text.ts';
import { JobWatch } from '../job-watch.ts';
import type { Logs } from '../logs.ts';
import { sortedBy } from '../sorted-by.ts';
import { matcherOf } from './filter.ts';

/** Longer than a slice of reading, since the list is sorted again after each. */
const SLICE_MS = 100;
/** A job's state moves with the time alone. */
const LIVE_REST_SEC = 3;
const SETTINGS_REST_SEC = 3;
const MOST_SETTINGS = 12;
const STATE_ORDER: readonly JobState[] = ['stalled', 'failed', 'running', 'waiting', 'finished', 'idle'];

interface Judged extends Omit<RunRow, 'name' | 'settings'> {
  settings: ReadonlyMap<string, SettingValue>;
  contenders: Contender[];
  revision: number;
  atSec: number;
  /** Kept only while the job is alive, since it is large. */
  watch?: JobWatch;
}

interface Entry {
  job: Job;
  name: string;
  judged?: Judged;
}

const SORT_KEYS: Record<RunQuery['sort'], (entry: Entry, by?: Contender) => string | number | undefined> = {
  // By the minute, so that jobs that run side by side do not keep changing places.
  activity: ({ job, judged }) => (judged?.state === 'running' ? -Infinity : -Math.floor(job.recency / 60)),
  name: ({ name }) => naturalKey(name),
  state: ({ judged }) => judged && STATE_ORDER.indexOf(judged.state!),
  step: ({ judged }) => judged?.step && -judged.step,
  speed: ({ judged }) => judged?.stepSec,
  last: ({ judged }, by) => sortValue(standingBy(by, judged?.contenders).last, by?.direction),
  best: ({ judged }, by) => sortValue(standingBy(by, judged?.contenders).best, by?.direction),
};

export class RunList {
  private judged = new Map<string, Judged>();
  private differing = { names: [] as string[], atSec: -Infinity, pending: 0 };
  private by?: Contender;
  /** By the job's name. */
  private seeds = new Map<string, SeedSpread>();

  constructor(
    private readonly logs: Logs,
    private readonly options: JobOptions,
    private readonly ranking: Ranking,
  ) {}

  view(query: RunQuery, { cursors, rows }: ViewRequest, nowSec: number): RunsView {
    const entries = this.logs.jobs.map(
      (job): Entry => ({ job, name: this.logs.jobName(job), judged: this.judged.get(job.key) }),
    );
    const around = <Row>(toRow: (entry: Entry) => Row) =>
      listAround(this.arranged(entries, query), cursors.runs, rows, ({ job }) => job.key, toRow);
    const inView = around((entry) => ({ entry })).rows.map(({ entry }) => entry);
    const deadlineMs = performance.now() + SLICE_MS;
    for (const entry of [...inView, ...sortedBy(entries, ({ judged }) => judged?.atSec ?? -Infinity)]) {
      if (isDue(entry, nowSec)) entry.judged = Run.briefly(entry.job.runs, () => this.judge(entry, nowSec));
      if (performance.now() > deadlineMs) break;
    }
    this.judged = new Map(entries.flatMap(({ job, judged }) => (judged ? [[job.key, judged] as const] : [])));

    this.by = chooseRanked([...this.judged.values()].map(({ contenders }) => contenders));

    const pending = entries.length - this.judged.size;
    const hasJustFinished = pending === 0 && this.differing.pending > 0;
    if (hasJustFinished || Math.abs(nowSec - this.differing.atSec) >= SETTINGS_REST_SEC) {
      const names = differingSettings([...this.judged.values()].map(({ settings }) => settings));
      this.differing = { names: names.slice(0, MOST_SETTINGS), atSec: nowSec, pending };
      this.groupSeeds(entries, names);
    }
    return {
      ...around((entry) => this.rowOf(entry)),
      by: this.by,
      hasSeeds: this.seeds.size > 0,
      settingNames: this.differing.names,
      pending,
    };
  }

  private groupSeeds(entries: Entry[], differing: string[]): void {
    const jobs = entries.flatMap(({ name, judged }) =>
      judged ? { name, settings: judged.settings, ...standingBy(this.by, judged.contenders) } : [],
    );
    const groups = seedGroups(jobs, differing);
    this.seeds = new Map(
      groups.flatMap(({ members, ...spread }) => members.map(({ name }) => [name, spread] as const)),
    );
  }

  private arranged(entries: Entry[], { filter, sort, isReversed }: RunQuery): Entry[] {
    const matches = matcherOf(filter);
    const textOf = (entry: Entry): string => {
      const { name, state = '', settings } = this.rowOf(entry);
      return [name, state, ...settings.map((value, at) => `${this.differing.names[at]}=${value}`)].join(' ');
    };
    return sortedBy(
      filter === '' ? entries : entries.filter((entry) => matches(textOf(entry))),
      (entry) => SORT_KEYS[sort](entry, this.by),
      isReversed,
    );
  }

  private rowOf({ name, judged }: Entry): RunRow {
    const { state, finding, step, stepUnit, stepSec, isSteady, contenders, settings } = judged ?? {};
    const values = this.differing.names.map((each) => (settings?.has(each) ? settingText(settings.get(each)!) : ''));
    const standing = { ...standingBy(this.by, contenders), seeds: this.seeds.get(name) };
    return { name, state, finding, step, stepUnit, stepSec, isSteady, ...standing, settings: values };
  }

  private judge({ job, judged }: Entry, nowSec: number): Judged {
    const watch = judged?.watch ?? new JobWatch(this.options);
    const { state, step, stepUnit, speed, findings } = watch.verdict(job, nowSec);
    const facts = watch.facts(job);
    return {
      state,
      finding: findings[0] && { code: findings[0].code, severity: findings[0].severity },
      step,
      stepSec: speed?.stepTimeSec.mean,
      isSteady: speed?.isSteady,
      stepUnit,
      contenders: contendersOf(facts, this.ranking),
      settings: facts.settings,
      revision: job.revision,
      atSec: nowSec,
      watch: judged && state === 'running' ? watch : undefined,
    };
  }
}

function isDue({ job, judged }: Entry, nowSec: number): boolean {
  if (!judged) return true;
  const mayHaveChanged = judged.revision !== job.revision || isUnderWay(judged.state);
  return mayHaveChanged && Math.abs(nowSec - judged.atSec) >= LIVE_REST_SEC;
}
