// The one table that handles the keys, names them in the footer and fills the help.

import type { ChartCursor } from '../model/chart.ts';
import { GPU_MEASURES } from '../model/hardware.ts';
import type { Snapshot } from '../model/snapshot.ts';
import { METRIC_SORTS, RUN_SORTS, type RunQuery } from '../model/view-request.ts';
import { SMOOTHING_LEVELS } from './chart/smoothing.ts';
import { ROWS_MOVED } from './list-keys.ts';
import { openedFinding } from './panes/finding-details.ts';
import { moveChartCursor, pan, toEnd, toStart, WHOLE_RANGE, withChart, zoomBy } from './view/chart.ts';
import { moveCursor } from './view/cursors.ts';
import {
  chooseRun,
  filterOf,
  openRuns,
  setFolded,
  startTyping,
  toggleAllGroups,
  toggleOverlay,
  togglePin,
  withFilter,
} from './view/lists.ts';
import { openSelected } from './view/open-selected.ts';
import { fillWithCharts, moveFocus, toggleFill, togglePane, unfill } from './view/panes.ts';
import { type ChartState, nextIn, PANE_KEYS, PANES, type ViewState } from './view/state.ts';

const WINDOWS = [10, 100, 1000, 10_000];

export type Place = ViewState['screen'] | 'filter' | 'help';
export type KeyResult = ViewState | 'quit' | 'suspend' | 'repaint';

type Action = (view: ViewState, snapshot: Snapshot, key: string) => KeyResult;

export interface Binding {
  on: Place[];
  /** The keys as the help shows them. */
  label: string;
  help: string;
  /** A word or two for the footer. */
  hint?: string;
  actions: Record<string, Action>;
}

/** `actions` has a key for each action, with a space between names that do the same. */
function bind(on: Place[], label: string, help: string, actions: Record<string, Action>, hint?: string): Binding {
  const entries = Object.entries(actions).flatMap(([names, action]) => names.split(' ').map((name) => [name, action]));
  return { on, label, help, hint, actions: Object.fromEntries(entries) };
}

const given =
  <Value>(act: (view: ViewState, snapshot: Snapshot, value: Value) => ViewState, value: Value): Action =>
  (view, snapshot) =>
    act(view, snapshot, value);

const move: Action = (view, snapshot, key) => {
  const rows = ROWS_MOVED[key]!;
  const scrolled = (top: number): number => Math.max(0, top + Math.min(rows, 10_000));
  const { helpTop, opened } = view;
  if (helpTop !== undefined) return { ...view, helpTop: scrolled(helpTop) };
  if (opened && openedFinding(view, snapshot)) return { ...view, opened: { ...opened, top: scrolled(opened.top) } };
  return moveCursor(view, snapshot, rows);
};

const cursorTo = (place: keyof ChartCursor): Action => given(moveChartCursor, place);

const chart =
  (change: (state: ChartState) => Partial<ChartState>): Action =>
  (view) =>
    withChart(view, change(view.chart));

const runs =
  (change: (query: RunQuery) => Partial<RunQuery>): Action =>
  (view) => ({ ...view, runs: { ...view.runs, ...change(view.runs) } });

const nextSort: Action = (view) => ({
  ...view,
  metrics: { ...view.metrics, sort: nextIn(METRIC_SORTS, view.metrics.sort) },
});

const nextWindow: Action = (view) => ({
  ...view,
  showsWholeRun: false,
  window: WINDOWS.find((size) => size > view.window) ?? WINDOWS[0]!,
});

const eraseLetter: Action = (view) => withFilter(view, [...filterOf(view)].slice(0, -1).join(''));

const toggleByKey: Action = (view, snapshot, key) => togglePane(view, snapshot, PANES[PANE_KEYS.indexOf(key)]!);

function goBack(view: ViewState): ViewState {
  if (view.helpTop !== undefined) return { ...view, helpTop: undefined };
  if (view.screen === 'runs' && view.runs.filter !== '') return withFilter(view, '');
  if (view.screen !== 'panes') return { ...view, screen: 'panes' };
  return view.isFilled ? unfill(view) : withFilter({ ...view, spanRank: undefined }, '');
}

const SCREENS: Place[] = ['panes', 'chart', 'runs'];
const NOT_TYPING: Place[] = [...SCREENS, 'help'];
const ALWAYS: Place[] = [...NOT_TYPING, 'filter'];
const LISTS: Place[] = ['panes', 'runs', 'help'];

// biome-ignore format: a table
export const KEY_TABLE: Record<string, Binding[]> = {
  Everywhere: [
    bind(NOT_TYPING, 'q', 'quit', { q: () => 'quit' }, 'quit'),
    bind(NOT_TYPING, '?', 'this help', { '?': (view) => ({ ...view, helpTop: view.helpTop === undefined ? 0 : undefined }) }, 'help'),
    bind(NOT_TYPING, 'esc', 'go back, or clear the filter', { escape: goBack }),
    bind(SCREENS, 'P', 'pause the screen; reading goes on', { P: (view) => ({ ...view, isPaused: !view.isPaused }) }),
    bind(ALWAYS, 'ctrl+c', 'quit; the job goes on', { 'ctrl+c': () => 'quit' }),
    bind(ALWAYS, 'ctrl+z', 'suspend trainwatch, until fg', { 'ctrl+z': () => 'suspend' }),
    // The dashboard takes this key itself, where there is a list to go back to.
    bind(NOT_TYPING, 'ctrl+p', 'back to the list of running jobs, if you came from it', { 'ctrl+p': (view) => view }),
    bind(ALWAYS, 'ctrl+l', 'repaint', { 'ctrl+l': () => 'repaint' }),
  ],
  Lists: [
    bind(LISTS, '↑ ↓ k j', 'move by a row', { 'up k down j': move }),
    bind(LISTS, 'pgup pgdn', 'move by ten', { 'pageUp ctrl+b pageDown ctrl+f': move }),
    bind(LISTS, 'home end g G', 'to the first or last', { 'home g end G': move }),
    bind(SCREENS, '/', 'filter; !word leaves out, * is any text', { '/': startTyping }, 'filter'),
  ],
  Panes: [
    bind(['panes'], 'enter', "chart the row, open the finding, or show the rank's spans", { enter: openSelected }, 'chart'),
    bind(['panes', 'chart'], 'r', 'list the runs', { r: openRuns }, 'runs'),
    bind(['panes'], 'tab', 'next pane; with shift, previous', { tab: given(moveFocus, 1), 'shift+tab': given(moveFocus, -1) }, 'pane'),
    bind(['panes'], '1-9 0', 'show or hide a pane', { '1 2 3 4 5 6 7 8 9 0': toggleByKey }, 'show/hide'),
    bind(['panes'], 't', 'show or hide the timeline', { t: toggleByKey }, 'timeline'),
    bind(['panes'], 'f', 'fill the screen with this pane', { f: toggleFill }, 'fill'),
    bind(SCREENS, 'c', 'fill it with a grid of charts', { c: fillWithCharts }, 'grid'),
    bind(['panes'], '← → h l', 'fold or unfold a group or span', { 'left h': given(setFolded, true), 'right l': given(setFolded, false) }),
    bind(['panes'], 'F', 'fold or unfold all groups', { F: toggleAllGroups }),
    bind(['panes'], 'p', 'pin the metric to the top', { p: togglePin }),
    bind(['panes'], 's', 'sort: importance, name, value, change', { s: nextSort }),
    bind(['panes'], 'w', 'the window or the whole run', { w: (view) => ({ ...view, showsWholeRun: !view.showsWholeRun }) }, 'whole run'),
    bind(['panes'], 'W', 'a window of 10 to 10,000 points', { W: nextWindow }),
  ],
  Charts: [
    bind(['chart'], '← → h l', 'move the cursor', { 'left h': cursorTo('leftX'), 'right l': cursorTo('rightX') }, 'cursor'),
    bind(['chart'], '+ -', 'zoom in or out around the cursor', { '+ = z': given(zoomBy, 0.5), '- _ Z': given(zoomBy, 2) }, 'zoom'),
    bind(['chart'], 'x', 'steps or time', { x: chart(({ axis }) => ({ ...WHOLE_RANGE, axis: axis === 'step' ? 'time' : 'step' })) }, 'time'),
    bind(['chart'], 'y', 'log scale', { y: chart(({ isLog }) => ({ isLog: !isLog })) }, 'log'),
    bind(['chart'], 's', 'smoothing, in three strengths', { s: chart(({ smoothing }) => ({ smoothing: (smoothing + 1) % SMOOTHING_LEVELS })) }, 'smooth'),
    bind(['chart'], 'o', 'scale to the outliers too', { o: chart(({ scalesToOutliers }) => ({ scalesToOutliers: !scalesToOutliers })) }),
    bind(['chart'], 'pgup pgdn H L', 'pan', { 'pageUp H': given(pan, -1), 'pageDown L': given(pan, 1) }),
    bind(['chart'], 'home end g G', 'to the first point; follow the newest', { 'home g': toStart, 'end G': toEnd }),
    bind(['chart'], 'n N', 'to the highest or lowest point in view', { n: cursorTo('highX'), N: cursorTo('lowX') }),
    bind(['chart'], '0', 'zoom out to the whole run', { 0: chart(() => WHOLE_RANGE) }),
    bind(['chart'], '↑ ↓ k j', 'the previous or next metric', { 'up k down j': move }),
    bind(['chart'], 'm', "a GPU's load, memory, power or heat", { m: chart(({ measure }) => ({ measure: nextIn(GPU_MEASURES, measure) })) }),
  ],
  Runs: [
    bind(['runs'], 'enter', 'switch to the job, and stay on it', { enter: chooseRun }, 'switch'),
    bind(['runs'], 'space', 'overlay it in every chart, up to six', { space: toggleOverlay }, 'overlay'),
    bind(['runs'], 's', 'sort by the next column', { s: runs(({ sort }) => ({ sort: nextIn(RUN_SORTS, sort), isReversed: false })) }, 'sort'),
    bind(['runs'], 'S', 'reverse the order', { S: runs(({ isReversed }) => ({ isReversed: !isReversed })) }),
    bind(['runs'], 'a', 'follow the most recently active again', { a: (view) => ({ ...view, screen: 'panes', job: undefined, overlays: [] }) }),
    bind(['runs'], 'r', 'close the list', { r: (view) => ({ ...view, screen: 'panes' }) }),
  ],
  'While filtering': [
    bind(['filter'], 'enter', 'keep the filter', { enter: (view) => ({ ...view, isTyping: false }) }, 'keep'),
    bind(['filter'], 'esc', 'clear it', { escape: (view) => withFilter({ ...view, isTyping: false }, '') }, 'clear'),
    bind(['filter'], '↑ ↓', 'move among the matches', { 'up down': move }),
    bind(['filter'], 'backspace ctrl+u', 'erase a letter, or all', { backspace: eraseLetter, 'ctrl+u': (view) => withFilter(view, '') }),
  ],
};

export const placeOf = (view: ViewState): Place =>
  view.helpTop !== undefined ? 'help' : view.isTyping ? 'filter' : view.screen;

export const bindingsOn = (place: Place): Binding[] =>
  Object.values(KEY_TABLE)
    .flat()
    .filter(({ on }) => on.includes(place));

export function applyKey(key: string, view: ViewState, snapshot: Snapshot): KeyResult {
  // The grid takes the keys that change how a chart is drawn.
  const isForGrid =
    placeOf(view) === 'panes' && (['x', 'y', 'o'].includes(key) || (key === 's' && view.focus === 'charts'));
  const action = bindingsOn(isForGrid ? 'chart' : placeOf(view)).find(({ actions }) => Object.hasOwn(actions, key))
    ?.actions[key];
  if (action) return action(view, snapshot, key);
  const letter = key === 'space' ? ' ' : key;
  return view.isTyping && /^\P{Cc}$/u.test(letter) ? withFilter(view, filterOf(view) + letter) : view;
}
