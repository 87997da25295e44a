// Each pane, with the rows that it wants in each tier.

import type { HardwareView, JobView, RanksView } from '../../model/snapshot.ts';
import { isUnderWay } from '../../model/verdict.ts';
import { chartsPane, gridFor, roomIn } from '../panes/charts.ts';
import { consolePane } from '../panes/console.ts';
import { findingsPane } from '../panes/findings.ts';
import { hardwareHeight, hardwarePane } from '../panes/hardware/pane.ts';
import { metricsPane } from '../panes/metrics.ts';
import { openPathLine } from '../panes/open-path.ts';
import { emptyLines, type Pane } from '../panes/pane.ts';
import { phasesPane } from '../panes/phases.ts';
import { problemsPane } from '../panes/problems.ts';
import { ranksHeight, ranksPane } from '../panes/ranks.ts';
import { settingsPane } from '../panes/settings.ts';
import { essentialHeight, spansHeight, spansPane } from '../panes/spans.ts';
import { allTimeLines, stepLines, unaccountedLines } from '../panes/time.ts';
import { timelinePane } from '../panes/timeline.ts';
import type { Scene } from '../scene.ts';
import { NO_SLOT, rowsWanted, type Slot, slotOf, type Tier, type Want } from '../stack.ts';
import { faint, focused, strong, unstyled } from '../text/style.ts';
import { widthOf } from '../text/width.ts';
import { PANE_KEYS, PANES, type PaneName } from '../view/state.ts';

const NO_SPANS = 'no spans: `trainwatch run -- python train.py` records them';
const FEWEST_CHART_ROWS = 4;
const ROOMY_CHART_ROWS = 12;
const CHART_SHARE = 0.34;
const FEWEST_ASKED_ROWS = 4;
const DETAIL_ROWS = 12;
/** In a wider table, the eye loses the row between a name and its figures. */
const WIDEST_TABLE = 150;
const TABLES: readonly PaneName[] = ['metrics', 'spans', 'ranks', 'phases'];
const FEW_RANKS = 4;

export const paneLabel = (name: PaneName): string => (name === 'settings' ? 'hyperparameters' : name);

/** In brackets, since a bare number before a name reads as a count. */
export const paneKey = (name: PaneName): string => `[${PANE_KEYS[PANES.indexOf(name)]}]`;

interface Demand extends Omit<Slot, 'draw'> {
  draw(pane: Pane): string[];
}

const upTo = (tier: Tier, rows: number): Want => ({ tier, rows });
const whole = (tier: Tier, rows: number): Want => ({ tier, rows, isWhole: true });

const saying = (why: string): Demand => ({ wants: [upTo('main', 2)], draw: (pane) => emptyLines(pane, why) });

/** `screenRows` is what all the panes share. */
export function slotFor(name: PaneName, scene: Scene, screenRows: number): Slot {
  const { view, moment, isInteractive, holdCurve } = scene;
  const hasFocus = isInteractive && view.focus === name;
  const demand = view.chosenPanes[name] === false ? undefined : demandOf(name, scene, hasFocus, screenRows);
  if (!demand) return NO_SLOT;
  const title = `${isInteractive ? `${faint(paneKey(name))} ` : ''}${(hasFocus ? focused : strong)(paneLabel(name))}`;
  const cursor = view.cursors[name === 'charts' ? 'metrics' : name];
  const linesIn = (width: number, height: number): string[] =>
    narrowed(width, TABLES.includes(name) ? WIDEST_TABLE : Infinity, (room) =>
      demand.draw({ title, cursor, hasFocus, width: room, height, nowSec: moment.nowSec, holdCurve }),
    );
  const slot = { ...slotOf(demand.wants, linesIn), isFiller: demand.isFiller };
  // The metrics have the focus from the start, so for them it takes a filter to show that the user wants them.
  const isInUse = hasFocus && (name !== 'metrics' || view.isTyping || view.metrics.filter !== '');
  if (!isInUse && !view.chosenPanes[name]) return slot;
  const most = rowsWanted([slot], 'spare');
  const asked = [
    upTo(isInUse ? 'asked' : 'least', Math.min(most, FEWEST_ASKED_ROWS)),
    upTo(
      !isInUse ? 'main' : view.chosenPanes[name] ? 'least' : 'glance',
      Math.min(most, Math.max(screenRows >> 1, FEWEST_ASKED_ROWS)),
    ),
  ];
  return { ...slot, wants: [...asked, ...slot.wants.map(({ tier, rows }) => upTo(tier, rows))] };
}

/** Only the title's rule spans the whole width. */
function narrowed(width: number, most: number, linesIn: (width: number) => string[]): string[] {
  const lines = linesIn(Math.min(width, most));
  const hasRule = width > most + 1 && unstyled(lines[0] ?? '').startsWith('─ ');
  return hasRule ? lines.with(0, `${lines[0]} ${faint('─'.repeat(width - most - 1))}`) : lines;
}

function demandOf(name: PaneName, scene: Scene, hasFocus: boolean, screenRows: number): Demand | undefined {
  const { snapshot, view } = scene;
  const { job, hardware, verdict } = snapshot;
  const ifAsked = (demand: Demand): Demand | undefined => (view.chosenPanes[name] ? demand : undefined);
  switch (name) {
    case 'metrics': {
      if (!job?.metrics.unfiltered) return ifAsked(saying('the job has logged no metric'));
      const rows = (most: number): number => 1 + Math.min(most, Math.max(1, job.metrics.total));
      const wants = [whole('least', 2), upTo('glance', rows(2)), upTo('main', rows(4)), upTo('more', rows(7))];
      return { wants: [...wants, upTo('rest', rows(Infinity))], draw: (pane) => metricsPane(job, view.metrics, pane) };
    }
    case 'spans': {
      if (job?.spans.total) return spansDemand(job, scene, hasFocus);
      const hint = ({ width }: Pane): string[] => (widthOf(NO_SPANS) <= width ? [faint(NO_SPANS)] : []);
      return (
        ifAsked(saying(NO_SPANS)) ?? (job?.phases.length === 0 ? { wants: [upTo('hints', 1)], draw: hint } : undefined)
      );
    }
    case 'gpus':
      return { wants: hardwareWants(hardware, hasFocus), draw: (pane) => hardwarePane(hardware, pane) };
    case 'ranks': {
      const { ranks } = job ?? {};
      if (!ranks) return ifAsked(saying('no ranks: it takes spans or step times from two or more'));
      return { wants: ranksWants(ranks, hasFocus), draw: (pane) => ranksPane(ranks, pane) };
    }
    case 'charts':
      return job?.metrics.unfiltered ? chartsDemand(job, scene, screenRows) : ifAsked(saying('no metric to draw'));
    case 'phases': {
      if (!job?.phases.length) return ifAsked(saying("no phases: the recorders' phase profiler and Ludwig write them"));
      const wants = [whole('more', 2), upTo('detail', job.phases.length + 1)];
      return { wants, draw: (pane) => phasesPane(job.phases, isUnderWay(verdict?.state), pane) };
    }
    case 'timeline': {
      const rows = Math.max(DETAIL_ROWS, hasFocus ? (job?.timeline?.total ?? 0) + 1 : 0);
      return ifAsked({ wants: [upTo('more', rows)], draw: (pane) => timelinePane(snapshot, pane) });
    }
    case 'console': {
      const draw = (pane: Pane): string[] => consolePane(snapshot, pane);
      if (job && !job.metrics.unfiltered && snapshot.console)
        return { wants: [whole('rest', 3), upTo('spare', screenRows)], draw };
      return ifAsked({ wants: [upTo('more', DETAIL_ROWS)], draw });
    }
    default: {
      const panes = { findings: findingsPane, problems: problemsPane, settings: settingsPane };
      return ifAsked({ wants: [upTo('more', DETAIL_ROWS)], draw: (pane) => panes[name](snapshot, pane) });
    }
  }
}

/** One host's GPUs take one line or a row each. Several nodes have forms in between. */
function hardwareWants(hardware: HardwareView, hasFocus: boolean): Want[] {
  const { nodes, gpus } = hardware;
  const rows = hardwareHeight(hardware, hasFocus);
  if (nodes.length > 1) return [upTo('least', 1), upTo('more', rows)];
  if (gpus.total === 0) return [upTo('main', 1)];
  return [upTo('least', 1), whole(gpus.total <= 2 ? 'more' : 'detail', gpus.total + 1), upTo('detail', rows)];
}

/** A halted job's finding already says what its ranks do, so a few ranks get a row each or nothing. */
function ranksWants(ranks: RanksView, hasFocus: boolean): Want[] {
  const { total, culprit, isHalted, stacks } = ranks;
  const rows = ranksHeight(ranks) + (hasFocus ? total : 0);
  if (isHalted && total <= FEW_RANKS) return [whole('more', total + 1), upTo('rest', rows)];
  if (culprit || isHalted || stacks)
    return [whole('main', 2), upTo('more', Math.min(rows, total + 3)), upTo('detail', rows)];
  return [whole('more', 2), upTo('detail', rows)];
}

/** Without room for the tree, the open path and the step's parts take a line each. */
function spansDemand(job: JobView, { view, moment }: Scene, hasFocus: boolean): Demand {
  const brief = (width: number): string[] =>
    [openPathLine(job, width, moment.nowSec) ?? [], hasPartsInTree(job) ? stepLines(job, width) : []].flat();
  const treeRows = essentialHeight(job);
  const below = (width: number): string[] => (hasPartsInTree(job) && !hasFocus ? unaccountedLines(job, width) : []);
  const draw = (pane: Pane): string[] => {
    if (pane.height < treeRows && !hasFocus) return brief(pane.width);
    const rest = below(pane.width).slice(0, Math.max(0, pane.height - treeRows));
    return [...spansPane(job, view.foldedSpans, { ...pane, height: pane.height - rest.length }), ...rest];
  };
  const belowRows = below(Infinity).length;
  const wants = [
    upTo('least', brief(Infinity).length),
    whole(job.verdict === undefined || job.verdict.state === 'running' ? 'main' : 'more', treeRows),
    upTo('detail', treeRows + belowRows),
    upTo('rest', spansHeight(job, hasFocus) + belowRows),
  ];
  return { wants, draw };
}

const hasPartsInTree = ({ spans }: JobView): boolean => spans.rows.some(({ isStepPart }) => isStepPart);

/** The charts take whatever rows the other panes leave, so that none is blank. */
function chartsDemand(job: JobView, { snapshot, view, onChartRoom }: Scene, screenRows: number): Demand {
  const draw = (pane: Pane): string[] => {
    const grid = gridFor(pane, job.metrics.total, view.isFilled);
    onChartRoom(roomIn(grid));
    return chartsPane(snapshot.charts, view.chart, grid, pane);
  };
  const wants = [whole('glance', FEWEST_CHART_ROWS), upTo('glance', 5), upTo('main', 7)];
  return {
    wants: [
      ...wants,
      upTo('more', Math.min(ROOMY_CHART_ROWS, Math.round(CHART_SHARE * screenRows))),
      upTo('spare', screenRows),
    ],
    isFiller: true,
    draw,
  };
}

/** Where the time goes, as far as the span tree does not show it. */
export function timeSlots({ snapshot: { job }, view }: Scene): Slot[] {
  if (!job || view.chosenPanes.spans === false) return [];
  const slot = (tier: Tier, linesOf: (job: JobView, width: number) => string[]): Slot =>
    slotOf([upTo(tier, linesOf(job, Infinity).length)], (width) => linesOf(job, width));
  return [...(hasPartsInTree(job) ? [] : [slot('least', stepLines)]), slot('detail', allTimeLines)];
}
