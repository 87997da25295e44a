import { selectedIn, selectedRow } from '../../model/list.ts';
import { NO_TRACE } from '../../model/ranks.ts';
import type { Snapshot } from '../../model/snapshot.ts';
import { WHOLE_RANGE, withChart } from './chart.ts';
import { listNamed, withCursor } from './cursors.ts';
import { selectedMetric, setFolded } from './lists.ts';
import type { ViewState } from './state.ts';

export function openSelected(view: ViewState, snapshot: Snapshot): ViewState {
  if (view.focus === 'findings') {
    const finding = snapshot.verdict?.findings[selectedIn(listNamed('findings', snapshot), view.cursors.findings)];
    const ofRank = finding?.rank === undefined ? undefined : withRank(view, snapshot, finding.rank);
    if (finding?.details) return { ...(ofRank ?? view), isFilled: true, opened: { code: finding.code, top: 0 } };
    return ofRank ? showingSpans(ofRank) : { ...view, isFilled: true, opened: undefined };
  }
  const rank = view.focus === 'ranks' && snapshot.job?.ranks && selectedRow(snapshot.job.ranks, view.cursors.ranks);
  const ofRank = rank && rank.activity !== NO_TRACE && withRank(view, snapshot, rank.rank);
  if (ofRank) return showingSpans(ofRank);
  if (view.focus === 'timeline') return openEvent(view, snapshot);
  const isMetric = view.focus === 'metrics' || view.focus === 'charts';
  if (!isMetric && view.focus !== 'spans' && view.focus !== 'gpus') return { ...view, isFilled: true };
  const row = view.focus === 'metrics' ? selectedMetric(view, snapshot) : undefined;
  return row && 'count' in row
    ? setFolded(view, snapshot, false)
    : withChart({ ...view, screen: 'chart' }, WHOLE_RANGE);
}

/** Nothing if the job has no spans to show for a rank. */
function withRank(view: ViewState, { job }: Snapshot, rank: number): ViewState | undefined {
  if (!job?.ranks || job.spans.total === 0) return undefined;
  return withCursor({ ...view, spanRank: rank }, 'ranks', { index: 0, key: String(rank) });
}

const showingSpans = (view: ViewState): ViewState => ({
  ...view,
  focus: 'spans',
  chosenPanes: { ...view.chosenPanes, spans: view.chosenPanes.spans || undefined },
});

/** The chart of the metric that shows the event, or else of the first metric, with the cursor at the event's step. */
function openEvent(view: ViewState, { job }: Snapshot): ViewState {
  const event = job?.timeline && selectedRow(job.timeline, view.cursors.timeline);
  if (event?.step === undefined || !job?.metrics.unfiltered) return { ...view, isFilled: true };
  // A filter or a fold could hide that metric.
  const metrics = { ...view.metrics, filter: '', foldsGroups: false, exceptGroups: [] };
  const opened = withCursor({ ...view, screen: 'chart', metrics }, 'metrics', { index: 0, key: event.metric });
  return withChart(opened, { axis: 'step', zoom: undefined, cursorX: event.step });
}
