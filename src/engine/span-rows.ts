import { withFolded } from '../analysis/run-summary.ts';
import { elapsedSec, OpenSpans } from '../analysis/spans/open-spans.ts';
import type { RankSpans } from '../analysis/spans/rank-spans.ts';
import type { JobView, SpanRow, ViewRequest } from '../model/snapshot.ts';
import { DEVICE_SPAN } from '../model/span-names.ts';
import type { Summary, Window } from '../model/stats.ts';
import type { Digests } from '../store/digests.ts';
import type { SpanGroup } from '../store/span-group.ts';

/** A span open for this long is what the job is doing. Shorter ones come and go between frames. */
const NOTEWORTHY_OPEN_SEC = 2;
/** Start-up spans ran once, long ago. */
const ONE_OFF_WEIGHT = 1e-4;

interface Visited extends Pick<SpanRow, 'index' | 'openSinceSec' | 'share'> {
  group: SpanGroup;
  weight: number;
}

/** `endedSec` is when the job's last data came, if it is no longer running. Its clocks stop there. */
export function spanRows(
  spans: RankSpans | undefined,
  view: ViewRequest,
  digests: Digests,
  nowSec: number,
  endedSec?: number,
): JobView['spans'] {
  const visited = spans ? visitTree(spans, nowSec) : [];
  const byWeight = visited.toSorted((a, b) => b.weight - a.weight || a.index - b.index);
  const cursor = Math.min(view.spanCursor, visited.length - 1);
  const rows = byWeight.flatMap(({ group, index, openSinceSec, share }, importance): SpanRow | [] => {
    if (importance >= view.rows && Math.abs(index - cursor) > view.rows) return [];
    const { name, path, errors } = group;
    const summary = summaryOf(group, view.window, digests);
    return {
      index,
      importance,
      name,
      depth: path.length - 1,
      count: group.count,
      ...(endedSec === undefined || openSinceSec === undefined
        ? { openSinceSec }
        : { leftOpenSec: Math.max(0, endedSec - openSinceSec) }),
      summary,
      share,
      errors,
    };
  });
  const isHostTime = spans?.files.some(({ knownFacts }) => knownFacts.isHostTime);
  return { total: visited.length, rows: rows.sort((a, b) => a.index - b.index), rank: spans?.rank, isHostTime };
}

/** Folded spans count in the whole run, and leave its percentiles unknown. */
function summaryOf(group: SpanGroup, window: Window, digests: Digests): Summary {
  const { summary } = digests.of(group.durations, window);
  if (window !== 'all' || group.folded.length === 0) return summary;
  return {
    ...summary,
    count: group.count,
    stats: { ...withFolded(group, summary.stats), t95: Number.NaN, t99: Number.NaN },
  };
}

function visitTree({ root, files }: RankSpans, nowSec: number): Visited[] {
  const open = new OpenSpans(files);
  const visited: Visited[] = [];
  const visit = (group: SpanGroup, parentSec: number): number => {
    const sec = elapsedSec(group);
    const openSinceSec = open.since(group);
    const isNoteworthy = group.errors > 0 || nowSec - (openSinceSec ?? nowSec) > NOTEWORTHY_OPEN_SEC;
    const ownWeight = isNoteworthy ? Number.MAX_VALUE : sec * (group.durations.length === 1 ? ONE_OFF_WEIGHT : 1) || 0;
    const row = {
      group,
      index: visited.length,
      openSinceSec,
      share: parentSec > 0 && group.name !== DEVICE_SPAN ? sec / parentSec : undefined,
      weight: ownWeight,
    };
    visited.push(row);
    for (const child of group.children) row.weight = Math.max(row.weight, visit(child, sec));
    return row.weight;
  };
  for (const top of root.children) visit(top, 0);
  return visited;
}
