// What the user has chosen to look at.
import type { Snapshot, ViewRequest } from '../model/snapshot.ts';

export interface ViewState {
  focus: 'metrics' | 'spans';
  metricCursor: number;
  spanCursor: number;
  showsWholeRun: boolean;
}

export const INITIAL_VIEW: ViewState = { focus: 'metrics', metricCursor: 0, spanCursor: 0, showsWholeRun: false };

export function requestFor(view: ViewState, window: number, rows: number): ViewRequest {
  return {
    window: view.showsWholeRun ? 'all' : window,
    rows,
    metricCursor: view.metricCursor,
    spanCursor: view.spanCursor,
  };
}

/** The metrics and then the spans make one list, so that the arrows alone reach every row. */
export function moveCursor(view: ViewState, by: number, { job }: Snapshot): ViewState {
  const [metrics, spans] = [job?.metrics.total ?? 0, job?.spans.total ?? 0];
  const isInSpans = view.focus === 'spans' && spans > 0;
  const from = isInSpans ? metrics + Math.min(view.spanCursor, spans - 1) : Math.min(view.metricCursor, metrics - 1);
  // A jump stops at the end of its own pane.
  const [first, last] = isInSpans ? [metrics, metrics + spans - 1] : [0, metrics - 1];
  const isAtEdge = from === (by > 0 ? last : first);
  const target = isAtEdge ? from + Math.sign(by) : Math.max(first, Math.min(last, from + by));
  if (target < 0 || target >= metrics + spans) return view;
  if (target < metrics) return { ...view, focus: 'metrics', metricCursor: target };
  return { ...view, focus: 'spans', spanCursor: target - metrics };
}

export function switchFocus(view: ViewState, { job }: Snapshot): ViewState {
  return { ...view, focus: view.focus === 'metrics' && job?.spans.total ? 'spans' : 'metrics' };
}
