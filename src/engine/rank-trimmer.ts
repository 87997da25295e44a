// In a large job, ranks are compared over their last steps only. So all but the first few keep only those one by one,
// and a summary of the rest. It is done while a trace is read, since the whole of thousands would not fit.

import { rankOf } from '../analysis/jobs/job.ts';
import { standardSpan } from '../conventions/spans.ts';
import { clamp } from '../model/clamp.ts';
import { SPAN } from '../model/span-names.ts';
import type { FileLog } from '../store/file-log.ts';
import type { SpanNode } from '../store/span-tree.ts';

const MOST_WHOLE_RANKS = 64;
/** Ranks are compared over 30 steps that all have been read to, and one may have been read some seconds later. */
const STEPS_KEPT = { least: 48, most: 512, compared: 32 };
const LAG_SEC = 12;
const SUMMARIES = 2;

export class RankTrimmer {
  /** By the job's size. The lowest rank that writes spans is the one on show, and in a pipeline it may be a late one. */
  private readonly lowest = new Map<number | undefined, FileLog>();

  trim(file: FileLog): void {
    const rank = rankOf(file) ?? 0;
    const { worldSize } = file.knownFacts;
    const lowest = this.lowest.get(worldSize);
    const lowestRank = lowest ? (rankOf(lowest) ?? 0) : Infinity;
    if (rank <= lowestRank) this.lowest.set(worldSize, file);
    const [later, laterRank] = rank < lowestRank ? [lowest, lowestRank] : [file, rank];
    if (later && rank !== lowestRank && laterRank >= MOST_WHOLE_RANKS) keepLastSteps(later);
  }
}

function keepLastSteps({ spanTree, knownFacts: { stepSpan } }: FileLog): void {
  const nodes = nodesBelow(spanTree.root);
  const steps = nodes
    .filter(({ name }) => name === stepSpan || standardSpan(name) === SPAN.trainingStep)
    .sort((a, b) => b.durations.length - a.durations.length)[0];
  if (!steps?.durations.length) return;
  const { length } = steps.durations;
  const stepSec = Math.min(steps.totalSec / length, steps.durations.valueAt(length - 1));
  const lagSteps = stepSec > 0 ? Math.ceil(LAG_SEC / stepSec) : 0;
  const kept = clamp(STEPS_KEPT.compared + lagSteps, STEPS_KEPT.least, STEPS_KEPT.most);
  // A span that runs several times a step keeps as many more.
  for (const { durations } of nodes)
    durations.condense(kept * Math.max(1, Math.round(durations.length / length)), SUMMARIES);
}

function nodesBelow(node: SpanNode, into: SpanNode[] = []): SpanNode[] {
  for (const child of node.childNodes()) nodesBelow(child, into).push(child);
  return into;
}
