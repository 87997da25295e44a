// How far along, how well and how fast, and when it ends.

import type { JobView, Result } from '../../model/snapshot.ts';
import type { Verdict } from '../../model/verdict.ts';
import { isUnderWay } from '../../model/verdict.ts';
import { formatAge, formatCount, formatDuration, formatNumber, plural } from '../../wording/quantities.ts';
import {
  etaWords,
  rateWords,
  speedCaveats,
  steadinessWords,
  stepTimeWords,
  storageWords,
} from '../../wording/verdict.ts';
import { critical, faint, plain, SEPARATOR, strong, warning } from '../text/style.ts';
import { cutMiddle, flow, joinFitting, padEnd, padStart, safe, spread, widthOf } from '../text/width.ts';
import { meter } from '../widgets/meter.ts';

const WIDEST_BAR = 40;
const NARROWEST_BAR = 6;
/** Kept for the times whatever their length, so that the bar does not jitter. */
const TIMES_WIDTH = 45;
const EPOCH_WIDTH = 14;
/** Most losses take this or a cell less, so what follows one stays in place. */
const LOSS_WIDTH = 6;
/** In a narrower screen the figures take a second line. */
const NARROW = 70;
const LONGEST_LABEL = 24;

const figure = (value: number): string => (Number.isFinite(value) ? strong : critical)(formatNumber(value));

/** Two or three lines where there is room, else one. */
export function progressLines(job: JobView, width: number, hasRoom: boolean, nowSec: number): string[] {
  const { step, verdict, loss, elapsedSec } = job;
  const unit = verdict?.stepUnit ?? 'step';
  const total = verdict?.totalSteps ? `/${formatCount(verdict.totalSteps)}` : '';
  const stepText = `${unit} ${step === undefined ? '?' : strong(formatCount(step))}${total}`;
  if (!verdict) return [stepText];
  const { speed, totalSteps, state } = verdict;
  if (state === 'failed' && step === undefined && loss === undefined && !speed) return [faint('it logged no step')];
  const [eta, doneAt] = etaParts(verdict, nowSec);
  const epoch = unit === 'step' && Number.isFinite(job.epoch) && `epoch ${Number(job.epoch!.toFixed(2))}`;
  // The time includes any waits between attempts, during which the job did not run.
  const isOneRun = state !== 'running' && verdict.restarts === 0;
  const elapsed =
    elapsedSec !== undefined &&
    (isOneRun ? `ran for ${formatDuration(elapsedSec)}` : `${formatAge(elapsedSec)} elapsed`);
  const lossText = loss !== undefined && `loss ${figure(loss)}`;
  const stepTime = speed ? strong(stepTimeWords(speed, unit)) : faint('speed unknown');
  const details = speedDetails(job, verdict, nowSec);
  if (!hasRoom) {
    // A speed that has not settled is told before anything that rests on it.
    const [first, rest] = speed?.isSteady === false ? [details[0], details.slice(1)] : [undefined, details];
    return [joinFitting([stepText, stepTime, lossText, eta, first, elapsed, epoch, ...rest], SEPARATOR, width)];
  }

  const lead = lossText ? `${padEnd(lossText, 'loss '.length + LOSS_WIDTH)}  ` : '';
  const isNarrow = width < NARROW;
  const figures = [lead + joinFitting([stepTime, ...details], SEPARATOR, width - widthOf(lead))];
  if (step === undefined || !totalSteps) return [joinFitting([stepText, epoch, elapsed], SEPARATOR, width), ...figures];

  const share = state === 'finished' && totalSteps - step <= 1 ? 1 : step / totalSteps;
  const percent = padStart(`${Math.floor(share * 100)}%`, 5);
  const room = width - widthOf(`${unit} ${formatCount(totalSteps)}${total}`) - percent.length - 2;
  const bar = (cells: number): string =>
    cells >= NARROWEST_BAR ? ` ${meter(share, Math.min(WIDEST_BAR, cells))}` : '';
  if (isNarrow) {
    const times = joinFitting([eta, elapsed, epoch, doneAt], SEPARATOR, width);
    return [`${stepText} ${bar(room)}${percent}`, ...(times === '' ? [] : [times]), ...figures];
  }
  const kept = TIMES_WIDTH + (width > 100 && epoch ? EPOCH_WIDTH : 0);
  const left = `${stepText} ${bar(room - kept - 1)}${percent}`;
  const fits = (parts: (string | false | undefined)[]): boolean =>
    widthOf(joinFitting(parts, SEPARATOR, Infinity)) < width - widthOf(left);
  const times = [
    [epoch, elapsed, eta, doneAt],
    [epoch, elapsed, eta],
    [elapsed, eta],
  ].find(fits) ?? [eta];
  return [spread(left, joinFitting(times, SEPARATOR, Infinity), width), ...figures];
}

/** A job that has gone quiet may never go on, so it has no ETA. */
function etaParts({ etaSec, state, isQuiet, quietAt, speed, isEtaProvisional }: Verdict, nowSec: number): string[] {
  if (etaSec === undefined || state !== 'running' || isQuiet || quietAt) return [];
  const [left, at] = etaWords(etaSec, nowSec);
  return [strong(speed?.isSteady && !isEtaProvisional ? left : left.replace('ETA ', 'ETA ≈')), at];
}

/** In order of importance. */
function speedDetails(
  { rankCount, freeBytes }: JobView,
  verdict: Verdict,
  nowSec: number,
): (string | false | undefined)[] {
  const { speed, throughput, restarts, state, stepUnit, checkpointSec } = verdict;
  const [mainRate, ...otherRates] = rateWords(throughput, speed, stepUnit);
  const steadiness = speed && (speed.isSteady ? plain : warning)(steadinessWords(speed, state, stepUnit));
  return [
    ...(speed?.isSteady ? [mainRate, steadiness] : [steadiness, mainRate]),
    ...(speed ? speedCaveats(speed, stepUnit) : []),
    restarts > 0 && plural(restarts, 'restart'),
    rankCount > 1 && plural(rankCount, 'rank'),
    ...(isUnderWay(state) ? storageWords(freeBytes, checkpointSec, nowSec) : []),
    ...otherRates,
  ];
}

/** What a job that has ended reached, such as `best val/loss 0.4837 at step 650, last 0.6269`. */
export function resultLines({ results, verdict }: JobView, width: number, height: number): string[] {
  const words = ({ label, first, last, best, bestStep }: Result): string => {
    const name = cutMiddle(safe(label), Math.min(LONGEST_LABEL, width >> 1));
    if (best === undefined) return `${name} went from ${formatNumber(first)} to ${figure(last)}`;
    const at = bestStep === undefined ? '' : ` at ${verdict?.stepUnit ?? 'step'} ${formatCount(bestStep)}`;
    return joinFitting(
      [`best ${name} ${figure(best)}${at}`, last !== best && `last ${formatNumber(last)}`],
      ', ',
      width,
    );
  };
  return flow(results.map(words), SEPARATOR, width).slice(0, height);
}
