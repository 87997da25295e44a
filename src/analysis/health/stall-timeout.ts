// How long a job can be silent and still be well. docs/speed.md gives the reasons for each term.

import { standardSpan } from '../../conventions/spans.ts';
import { SPAN } from '../../model/span-names.ts';
import { isDate } from '../../store/arrivals.ts';
import type { FileLog } from '../../store/file-log.ts';
import type { SpanGroup } from '../../store/span-group.ts';
import { largest, smallest, sum } from '../numbers/robust.ts';
import type { AttemptSpeed } from '../speed/attempt-speed.ts';
import { pausesOf } from '../speed/attempt-speed.ts';

export const LEAST_STALL_SEC = 60;
const GAPS = 5;
/** Allowed for a pause of a kind that the job has not shown yet, such as its first checkpoint. */
const FIRST_PAUSE_STEPS = 30;
const FIRST_PAUSE_MOST_SEC = 600;
const NEW_SPAN_SEC = 300;
/** Loading data and compiling can take this long before the speed shows. */
export const START_UP_SEC = 900;
/** Until a second point shows the logging interval, it may be this long. */
const LONG_INTERVAL_STEPS = 100;
const ARRIVALS_TO_TRUST = 5;

export interface StallTimeout {
  /** How often data comes at the job's speed. Missing when the logs do not show a speed. */
  gapSec?: number;
  limitSec: number;
}

interface StallTimeoutFacts {
  files: readonly FileLog[];
  speeds: AttemptSpeed[];
  loggingInterval?: number;
  /** The innermost span that is open, if any. */
  openSpan?: SpanGroup;
  /** How late the file system may show what was written on another host. */
  mountDelaySec: number;
}

export function stallTimeoutOf({
  files,
  speeds,
  loggingInterval,
  openSpan,
  mountDelaySec,
}: StallTimeoutFacts): StallTimeout {
  const live = files.filter(({ origin }) => !origin.traits.isProfile);
  const watched = live.filter(({ arrivals }) => arrivals.seen >= ARRIVALS_TO_TRUST);
  const watchedGapSec =
    watched.length > 0 ? smallest(watched.map(({ arrivals }) => arrivals.longestGapSec)) : undefined;
  if (speeds.length === 0)
    return {
      gapSec: watchedGapSec,
      limitSec: Math.max(watchedGapSec ? LEAST_STALL_SEC : START_UP_SEC, GAPS * (watchedGapSec ?? 0)),
    };

  const stepSec = largest(speeds.map(({ stepTimeSec }) => stepTimeSec.mean));
  const showsItsInterval = speeds.some(({ isSteady, origin }) => isSteady || origin === 'spans' || origin === 'totals');
  const gapSteps = showsItsInterval ? smallest(speeds.map(({ stepsPerSample }) => stepsPerSample)) : loggingInterval;
  const gapSec = stepSec * (gapSteps ?? LONG_INTERVAL_STEPS);
  const pauses = speeds.flatMap(pausesOf).map(({ sec }) => sec);
  const trainedSec = largest(speeds.map(({ stretches }) => sum(stretches.map(({ totalSec }) => totalSec))));
  // Gaps that we have seen between arrivals already include the writer's buffering and the mount's delay.
  const delaySec =
    watchedGapSec ?? mountDelaySec + (live.length > 0 ? smallest(live.map((file) => bufferSec(file, trainedSec))) : 0);
  const workSec = largest([
    GAPS * gapSec,
    gapSec + 2 * largest([0, ...pauses]),
    gapSec + firstPauseSec(stepSec),
    speeds.some((speed) => speed.isSteady) ? 0 : START_UP_SEC,
    openSpan ? spanAllowanceSec(openSpan) : 0,
  ]);
  return {
    gapSec: gapSteps === undefined ? undefined : gapSec,
    limitSec: Math.max(LEAST_STALL_SEC, workSec + delaySec * (watchedGapSec === undefined ? 1 : 2)),
  };
}

const firstPauseSec = (stepSec: number): number => Math.min(FIRST_PAUSE_STEPS * stepSec, FIRST_PAUSE_MOST_SEC);

/** For a pause in a job's past: only the terms of the time-out that do not depend on when the logs were read. */
export function pastStallLimitSec({ stepTimeSec: { mean }, stepsPerSample }: AttemptSpeed): number {
  return Math.max(LEAST_STALL_SEC, GAPS * stepsPerSample * mean, firstPauseSec(mean));
}

function bufferSec(file: FileLog, trainedSec: number): number {
  const { timerSec = 0, bytes } = file.origin.traits.buffering ?? {};
  if (bytes === undefined) return timerSec;
  const writingSec = isDate(file.firstSec) && file.lastSec > file.firstSec ? file.lastSec - file.firstSec : trainedSec;
  return (Math.max(bytes, file.onDisk.blockBytes) * writingSec) / Math.max(1, file.onDisk.sizeBytes);
}

/** A span that is open for the whole job says nothing of what the job is doing now. */
export function spansWholeJob({ name }: SpanGroup): boolean {
  const standard = standardSpan(name);
  return standard === SPAN.trainingLoop || standard === SPAN.application;
}

function spanAllowanceSec(span: SpanGroup): number {
  // nv-one-logger writes a span's start late, so with only the outer loop open, nothing is known of the pause.
  if (spansWholeJob(span)) return 0;
  const { durations } = span;
  if (durations.length === 0) return NEW_SPAN_SEC;
  return 3 * largest([...durations.values(Math.max(0, durations.length - 100), durations.length)]);
}
