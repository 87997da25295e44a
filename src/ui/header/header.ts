// The lines above every screen: the job, its progress and its findings.

import type { Finding } from '../../model/verdict.ts';
import { isHalted } from '../../model/verdict.ts';
import type { Size } from '../frame.ts';
import type { Scene } from '../scene.ts';
import { FEWEST_ROWS_FOR_PANES } from '../screens/panes.ts';
import { baselineLine } from './baseline.ts';
import { diagnosisLines } from './diagnosis.ts';
import { findingLines } from './findings.ts';
import { noticeLines } from './notices.ts';
import { progressLines, resultLines } from './progress.ts';
import { slurmLine } from './slurm.ts';
import { titleLine } from './title.ts';

/** Heights of the terminal. */
export const SHORT = 18;
const TALL = 30;
const DIAGNOSIS_SHARE = 0.35;
export const FEWEST_ROWS_FOR_HINTS = 10;
const FEWEST_ROWS_FOR_BASELINE = 5;

/** The verdict stays in view above every screen. Where one thing fills the screen, it is cut to its essentials. */
export function headerLines(scene: Scene, size: Size): string[] {
  const { snapshot, view, moment } = scene;
  const { job, baseline, slurm, verdict } = snapshot;
  const { width, height } = size;
  const title = titleLine(snapshot, width, moment, view.isPaused);
  const isBrief = view.screen === 'chart' || view.isFilled;
  if (view.helpTop !== undefined || view.screen === 'runs' || (isBrief && height < FEWEST_ROWS_FOR_HINTS))
    return [title];
  const progress = (hasRoom: boolean): string[] => (job ? progressLines(job, width, hasRoom, moment.nowSec) : []);
  const findings = view.screen === 'panes' && view.focus === 'findings' ? [] : (verdict?.findings ?? []);
  if (isBrief) return [title, ...progress(false), ...findingLines(findings, width, 1)];

  const context = [
    // A short terminal leaves out the baseline, to keep a row for the job's findings and loss.
    ...(baseline && height >= FEWEST_ROWS_FOR_BASELINE ? [baselineLine(baseline, width)] : []),
    ...(slurm && (!job || height > FEWEST_ROWS_FOR_PANES) ? [slurmLine(slurm, width, moment.nowSec)] : []),
  ];
  const notices = view.chosenPanes.problems ? [] : noticeLines(snapshot, width, height < SHORT ? 1 : 3);
  if (isHalted(verdict?.state) && height >= FEWEST_ROWS_FOR_HINTS)
    return [title, ...diagnosis(findings, size), ...progress(height >= TALL), ...context, ...notices];
  const result =
    job && height >= SHORT && findings[0]?.severity !== 'critical'
      ? resultLines(job, width, height < TALL ? 1 : 2)
      : [];
  const found = findingLines(findings, width, height < FEWEST_ROWS_FOR_HINTS ? 1 : Math.max(2, Math.floor(height / 6)));
  return [title, ...result, ...progress(height >= SHORT), ...context, ...found, ...notices];
}

/** Why a job died or stands still: the gravest finding with its traceback or stacks, and then the other findings. */
function diagnosis(findings: Finding[], { width, height }: Size): string[] {
  const [gravest, ...others] = findings;
  if (!gravest) return [];
  const rows = Math.floor(DIAGNOSIS_SHARE * height);
  const rest = findingLines(others, width, Math.max(1, rows >> 2));
  const sentences = findingLines([gravest], width, Math.max(1, Math.min(rows - rest.length, Math.ceil(0.6 * rows))));
  const detailed = findings.find(({ details, severity }) => details && severity === gravest.severity) ?? gravest;
  const excerpt = diagnosisLines(detailed, width, rows - sentences.length - rest.length);
  return detailed === gravest ? [...sentences, ...excerpt, ...rest] : [...sentences, ...rest, ...excerpt];
}
