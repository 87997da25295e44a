// Arranges the panes for a size. Detail drops by priority, nothing overflows, and no size is refused.
import type { JobView, Snapshot } from '../model/snapshot.ts';
import { type Frame, type Panel, panel, type Size } from './frame.ts';
import { keyHints } from './keys.ts';
import type { Moment } from './moment.ts';
import { baselineLine } from './panes/baseline.ts';
import { emptyPane } from './panes/empty.ts';
import { findingsPane } from './panes/findings.ts';
import { hardwareHeight, hardwareLine, hardwarePane } from './panes/hardware/pane.ts';
import { titleLine } from './panes/header.ts';
import { metricsPane } from './panes/metrics.ts';
import { noticesHeight, noticesPane } from './panes/notices.ts';
import { phasesPane } from './panes/phases.ts';
import { progressLines } from './panes/progress.ts';
import { ranksHeight, ranksPane } from './panes/ranks.ts';
import { slurmLine } from './panes/slurm.ts';
import { openPathLine, spansPane } from './panes/spans.ts';
import { timeLines } from './panes/time.ts';
import { fixed, type Slot, stack } from './stack.ts';
import { faint } from './text/style.ts';
import type { ViewState } from './view-state.ts';

const WIDE = 140;
const WIDE_ENOUGH_WHEN_SHORT = 90;
const SHORT = 18;
const FEWEST_ROWS_FOR_HINTS = 10;
const FEWEST_ROWS_FOR_PANES = 6;
const FEWEST_ROWS_FOR_BASELINE = 5;
const GUTTER = 2;
const NO_SPANS = 'no spans: `trainwatch run --logdir DIR -- python train.py` records them';

export interface Scene {
  snapshot: Snapshot;
  view: ViewState;
  moment: Moment;
  /** False for a frame that is printed once, where a cursor and key hints would mislead. */
  isInteractive: boolean;
}

export function layOut(scene: Scene, { width, height }: Size): Frame {
  const { snapshot, moment, isInteractive } = scene;
  const { job } = snapshot;
  const top = [
    titleLine(snapshot, width, moment),
    ...(job ? progressLines(job, width, height >= SHORT, moment.nowSec) : []),
  ];
  // In the smallest panes the job's own findings and loss need the row more.
  if (snapshot.baseline && height >= FEWEST_ROWS_FOR_BASELINE) top.push(baselineLine(snapshot.baseline, width));
  if (snapshot.slurm && (!job || height >= FEWEST_ROWS_FOR_PANES))
    top.push(slurmLine(snapshot.slurm, width, moment.nowSec));
  const findingRows = height < FEWEST_ROWS_FOR_HINTS ? 1 : Math.max(2, Math.floor(height / 7));
  top.push(...findingsPane(snapshot.verdict?.findings ?? [], width, findingRows));
  top.push(...noticesPane(snapshot, width, Math.min(noticesHeight(snapshot), height < SHORT ? 1 : 3)));
  const bottom = isInteractive && height >= FEWEST_ROWS_FOR_HINTS ? [keyHints(width)] : [];
  const bodySize = { width, height: Math.max(0, height - top.length - bottom.length) };
  const bands = [[panel(top.slice(0, height), width)], body(scene, bodySize, height < SHORT), [panel(bottom, width)]];
  return bands.filter((band) => band[0]!.lines.length > 0);
}

/** All in a frame that moves with the time alone. */
export function clockReadings({ snapshot, moment }: Scene, width: number): string {
  const hasOpenSpan = snapshot.job?.spans.rows.some(({ openSinceSec }) => openSinceSec !== undefined);
  return titleLine(snapshot, width, moment) + (hasOpenSpan ? moment.nowSec : '');
}

function body(scene: Scene, size: Size, isShort: boolean): Panel[] {
  const { job, hardware } = scene.snapshot;
  const gpus: Slot = {
    least: 1,
    most: hardwareHeight(hardware),
    draw: (width, height) => hardwarePane(hardware, undefined, width, height, scene.moment.nowSec),
  };
  if (!job) {
    const advice = emptyPane(scene.snapshot, size.width, size.height - 1);
    return [stack([fixed([...advice, ''].slice(0, Math.max(1, size.height - 1))), gpus], size)];
  }
  if (size.height < FEWEST_ROWS_FOR_PANES) return [compact(scene, job, size)];

  const [metrics, spans, phases] = [metricsSlot(scene, job), spansSlot(scene, job), phasesSlot(job)];
  const time = timeSlot(job);
  const ranks: Slot = job.ranks
    ? {
        least: 2,
        most: ranksHeight(job.ranks),
        draw: (width, height) => ranksPane(job.ranks!, undefined, width, height, scene.moment.nowSec),
      }
    : fixed([]);
  const hasRightSide = job.spans.total + job.phases.length > 0 || (isShort && hardware.gpus.total > 0);
  const fitsInOne = metrics.most + spans.most + phases.most + time.most + gpus.most <= size.height;
  if (fitsInOne || job.metrics.total === 0 || !hasRightSide || size.width < (isShort ? WIDE_ENOUGH_WHEN_SHORT : WIDE)) {
    return [stack([metrics, spans, time, ranks, phases, gpus], size)];
  }
  const leftWidth = Math.round(size.width * (isShort ? 0.52 : 0.65));
  return [
    stack([metrics], { ...size, width: leftWidth }),
    panel([], GUTTER, size.height),
    stack([spans, time, ranks, phases, gpus], { ...size, width: size.width - leftWidth - GUTTER }),
  ];
}

function metricsSlot({ view, isInteractive }: Scene, job: JobView): Slot {
  const { total } = job.metrics;
  if (total === 0) return fixed([]);
  const hasFocus = isInteractive && view.focus === 'metrics';
  const draw: Slot['draw'] = (width, height) => metricsPane(job, view.metricCursor, hasFocus, width, height);
  return { least: Math.min(total, 3) + 1, most: total + 1, draw };
}

function spansSlot({ view, moment }: Scene, job: JobView): Slot {
  const { total } = job.spans;
  if (total === 0) return { ...fixed(job.phases.length > 0 ? [] : [faint(NO_SPANS)]), least: 0 };
  const draw: Slot['draw'] = (width, height) => {
    const cursor = view.focus === 'spans' ? view.spanCursor : undefined;
    const openPath = height < Math.min(total + 1, 4) && cursor === undefined && openPathLine(job, width, moment.nowSec);
    return openPath ? [openPath] : spansPane(job, cursor, width, height, moment.nowSec);
  };
  return { least: 1, most: total + 1, draw };
}

function timeSlot({ verdict, spans }: JobView): Slot {
  const lines = (width: number): string[] => (verdict ? timeLines(verdict, width) : []);
  // Where there is a span tree it gives the shares too, so these lines wait for spare room.
  const most = lines(Infinity).length;
  return {
    least: spans.total > 0 ? 0 : Math.min(1, most),
    most,
    draw: (width, height) => lines(width).slice(0, height),
  };
}

function phasesSlot({ phases, verdict }: JobView): Slot {
  if (phases.length === 0) return fixed([]);
  const isRunning = verdict?.state === 'running' || verdict?.state === 'stalled';
  return { least: 2, most: phases.length + 1, draw: (width, height) => phasesPane(phases, isRunning, width, height) };
}

/** With no room for titles: the first metrics, the innermost open span and the GPUs' mean load. */
function compact({ snapshot, view, moment, isInteractive }: Scene, job: JobView, { width, height }: Size): Panel {
  const extras = [openPathLine(job, width, moment.nowSec), hardwareLine(snapshot.hardware, width, moment.nowSec)];
  const below = extras.filter((line) => line !== undefined).slice(0, job.metrics.total > 0 ? height - 1 : height);
  const rows = height - below.length + 1;
  const metrics = job.metrics.total > 0 ? metricsPane(job, view.metricCursor, isInteractive, width, rows).slice(1) : [];
  return panel([...metrics, ...below], width, height);
}
