// One rank's spans, with the ones that make up a training step picked out.
import { isInferPath, isInferWord } from '../../conventions/phase.ts';
import { namesCollective, STEP_PARTS, standardSpan } from '../../conventions/spans.ts';
import { remembered } from '../../conventions/words.ts';
import { SPAN } from '../../model/span-names.ts';
import type { FileLog } from '../../store/file-log.ts';
import { spanRoots } from '../../store/run.ts';
import { SpanGroup } from '../../store/span-group.ts';
import { type Job, rankOf } from '../jobs/job.ts';
import { attemptStartsOf } from './attempts.ts';

/** The name under which spans that wait for other ranks are counted. */
export const COLLECTIVE = 'collective';

export interface StepPart {
  /** A standard name, or COLLECTIVE. */
  name: string;
  group: SpanGroup;
  isInsideStep: boolean;
}

export class RankSpans {
  readonly root = new SpanGroup();
  files: FileLog[] = [];
  step?: SpanGroup;
  parts: StepPart[] = [];
  /** Where each process after the first begins among the step's durations. */
  attemptStarts: number[] = [];

  constructor(readonly rank: number | undefined) {}

  /** Whether any of its files is a trace of the whole job, rather than a profile of a few steps. */
  get hasTrace(): boolean {
    return this.files.some(({ origin }) => !origin.traits.isProfile);
  }

  get hasPartsOutsideStep(): boolean {
    return this.parts.some(({ isInsideStep }) => !isInsideStep);
  }

  update(files: FileLog[]): void {
    this.files = files;
    this.root.update(spanRoots(files));
    const isTraining = !files.every((file) => isInferWord(file.knownSettings.get('phase')));
    const groups = isTraining
      ? this.root.descendants().filter(({ path, durations }) => durations.length > 0 && !isInferPath(path))
      : [];
    const measured = new Set(files.map((file) => file.knownFacts.stepSpan));
    const steps = groups.filter(({ name }) => standardSpan(name) === SPAN.trainingStep || measured.has(name));
    this.step = steps.sort((a, b) => b.durations.length - a.durations.length)[0];
    this.parts = stepParts(groups, this.step);
    this.attemptStarts = this.step ? attemptStartsOf(this.step, files) : [];
  }
}

const partName = remembered((name): string | undefined => {
  // candle-graph's names are paths themselves.
  const standard = standardSpan(name) ?? standardSpan(name.slice(name.lastIndexOf('/') + 1));
  return standard && STEP_PARTS.includes(standard) ? standard : namesCollective(name) ? COLLECTIVE : undefined;
});

/** Takes only the outermost spans, since a loader's own span inside `data_loading` is the same wait. */
function stepParts(groups: SpanGroup[], step: SpanGroup | undefined): StepPart[] {
  const isUnder = (group: SpanGroup, path: readonly string[]): boolean =>
    path.every((name, at) => group.path[at] === name);
  return groups.flatMap((group) => {
    const name = partName(group.name);
    if (name === undefined || group.path.slice(0, -1).some(partName)) return [];
    const isInsideStep = step !== undefined && isUnder(group, step.path);
    const isBesideStep =
      !step ||
      (group.path.length === step.path.length &&
        isUnder(group, step.path.slice(0, -1)) &&
        2 * group.durations.length >= step.durations.length);
    return isInsideStep || isBesideStep ? { name, group, isInsideStep } : [];
  });
}

/** A job's spans by rank, lowest first. Files of no known rank go with the lowest. */
export class JobSpans {
  private byRank = new Map<number | undefined, { spans: RankSpans; files: FileLog[]; events: number }>();

  private grouped?: { files: readonly FileLog[]; byRank: [number | undefined, FileLog[]][] };

  /** Only the first `count` ranks are brought up to date, since the screen needs one and a job may have a thousand. */
  ranks({ files }: Job, count = Infinity): RankSpans[] {
    if (this.grouped?.files !== files) this.grouped = { files, byRank: this.group(files) };
    return this.grouped.byRank.slice(0, count).map(([rank, own]) => {
      const known = this.byRank.get(rank);
      const spans = known?.spans ?? new RankSpans(rank);
      const events = own.reduce((total, file) => total + file.spanTree.events, 0);
      if (known?.events !== events || known.files.some((file, at) => file !== own[at])) spans.update(own);
      this.byRank.set(rank, { spans, files: own, events });
      return spans;
    });
  }

  private group(all: readonly FileLog[]): [number | undefined, FileLog[]][] {
    const files = all.filter((file) => file.spanTree.events > 0);
    const ranks = [...new Set(files.map(rankOf))].filter((rank) => rank !== undefined).sort((a, b) => a - b);
    const filesByRank = new Map<number | undefined, FileLog[]>(ranks.map((rank) => [rank, []]));
    for (const file of files) {
      const rank = rankOf(file) ?? ranks[0];
      if (!filesByRank.get(rank)?.push(file)) filesByRank.set(rank, [file]);
    }
    for (const rank of this.byRank.keys()) if (!filesByRank.has(rank)) this.byRank.delete(rank);
    return [...filesByRank];
  }
}
