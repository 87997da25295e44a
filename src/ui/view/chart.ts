// Moves about in the open chart.

import type { ChartCursor } from '../../model/chart.ts';
import { clamp } from '../../model/clamp.ts';
import type { Snapshot } from '../../model/snapshot.ts';
import type { ChartState, ViewState } from './state.ts';

export const WHOLE_RANGE = { zoom: undefined, cursorX: undefined };

export const withChart = (view: ViewState, changes: Partial<ChartState>): ViewState => ({
  ...view,
  chart: { ...view.chart, ...changes },
});

/** A range that is zoomed in follows the cursor. */
export function moveChartCursor(view: ViewState, { charts: [chart] = [] }: Snapshot, to: keyof ChartCursor): ViewState {
  const cursorX = chart?.cursor?.[to];
  if (!chart || cursorX === undefined) return view;
  const { zoom } = view.chart;
  const endX = zoom && Math.max(cursorX, Math.min(chart.toX, cursorX + zoom.span));
  return withChart(view, { cursorX, zoom: zoom && { span: zoom.span, endX } });
}

export function toStart(view: ViewState, { charts: [chart] = [] }: Snapshot): ViewState {
  const { zoom } = view.chart;
  return chart
    ? withChart(view, { cursorX: chart.firstX, zoom: zoom && { span: zoom.span, endX: chart.firstX } })
    : view;
}

/** From then on, the chart follows the newest point again. */
export const toEnd = (view: ViewState): ViewState =>
  withChart(view, { cursorX: undefined, zoom: view.chart.zoom && { span: view.chart.zoom.span } });

/** Around the cursor, which keeps its place on screen. */
export function zoomBy(view: ViewState, { charts: [chart] = [] }: Snapshot, factor: number): ViewState {
  if (!chart) return view;
  const { fromX, toX, firstX, lastX, leastSpan } = chart;
  const span = Math.max(leastSpan, (Math.min(toX, lastX) - fromX) * factor);
  if (!(span < lastX - firstX)) return withChart(view, { zoom: undefined });
  if (view.chart.cursorX === undefined && toX >= lastX) return withChart(view, { zoom: { span } });
  const cursorX = chart.cursor?.x ?? toX;
  const placeFromEnd = clamp((toX - cursorX) / (toX - fromX), 0.1, 0.9);
  return withChart(view, { cursorX, zoom: { span, endX: cursorX + placeFromEnd * span } });
}

/** Where the whole run is in view, only the cursor moves. */
export function pan(view: ViewState, { charts: [chart] = [] }: Snapshot, direction: 1 | -1): ViewState {
  if (!chart?.cursor) return view;
  const { zoom } = view.chart;
  const by = direction * (chart.toX - chart.fromX) * (zoom ? 0.5 : 0.1);
  return withChart(view, { cursorX: chart.cursor.x + by, zoom: zoom && { span: zoom.span, endX: chart.toX + by } });
}
