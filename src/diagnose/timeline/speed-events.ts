// The end of each warmup, and the slow stretches and stalls after it.

import type { JobFacts } from '../../analysis/job-facts.ts';
import type { AttemptSpeed } from '../../analysis/speed/attempt-speed.ts';
import type { StepTimes } from '../../analysis/speed/samples.ts';
import { medianSecOf } from '../../analysis/speed/samples.ts';
import { STEP_TIME_LABEL } from '../../analysis/speed/step-times.ts';
import type { Places } from '../../analysis/timeline/places.ts';
import { slowStretchesIn } from '../../analysis/timeline/slow-stretches.ts';
import type { Stall } from '../../analysis/timeline/stalls.ts';
import type { TimelineEvent } from '../../model/timeline.ts';
import { formatClock, formatDuration, formatPercent, plural } from '../../wording/quantities.ts';
import { shortestSlowdownSec } from '../slowdown.ts';

const OPENING_SAMPLES = 50;
const MOST_SLOW_STRETCHES = 20;
/** With more than this many, the job's speed wanders, and only those this much slower are news. */
const MOST_MILD_STRETCHES = 3;
const MILD_RATIO = 2;

const metricOf = ({ stepTimeTag }: JobFacts): string => stepTimeTag?.label ?? STEP_TIME_LABEL;

export function steadyEvents(facts: JobFacts, places: Places): TimelineEvent[] {
  const { speed, wallSpeed, stepTimes, wallTimes, attemptSpeeds, stepUnit = 'step' } = facts;
  const eventOf = (own: AttemptSpeed, times: StepTimes): TimelineEvent[] => {
    const [first] = own.stretches;
    if (!own.isSteady || !first || !Number.isFinite(own.steadyFromStep)) return [];
    const opening = own.samplesIn(first).slice(0, OPENING_SAMPLES);
    if (opening.length === 0) return [];
    const message = `the speed settled at ${formatDuration(medianSecOf(opening))}/${stepUnit}`;
    const place = places.ofStepTime(times, first.firstIndex, own.steadyFromStep!);
    return [{ ...place, kind: 'steady', metric: metricOf(facts), message }];
  };
  return [
    ...attemptSpeeds.filter((each) => each !== wallSpeed).flatMap((each) => eventOf(each, wallTimes!)),
    ...(speed && stepTimes ? eventOf(speed, stepTimes) : []),
  ];
}

/** The `slowdown` rule speaks of one that the latest attempt is still in. */
export function slowEvents(facts: JobFacts, places: Places): TimelineEvent[] {
  const { stepTimes: times, batchVaries, stepUnit = 'step' } = facts;
  if (!times || batchVaries) return [];
  const starts = [0, ...times.attemptStarts];
  const about = { code: 'slowdown', metric: metricOf(facts) } as const;
  return starts
    .flatMap((start, at) =>
      slowStretchesIn(times, start, starts[at + 1] ?? times.points.length).filter(
        ({ after }) => after || at + 1 < starts.length,
      ),
    )
    .filter(({ steps, slowSec }) => steps * slowSec >= shortestSlowdownSec(times.isSmoothed))
    .filter(({ slowSec, usualSec }, _, all) => all.length <= MOST_MILD_STRETCHES || slowSec >= MILD_RATIO * usualSec)
    .map((stretch) => ({ ...stretch, lostSec: stretch.steps * (stretch.slowSec - stretch.usualSec) }))
    .sort((a, b) => b.lostSec - a.lostSec)
    .slice(0, MOST_SLOW_STRETCHES)
    .flatMap(({ first, after, usualSec, slowSec, steps, lostSec }): TimelineEvent[] => {
      const placeOf = ({ index, step, steps }: typeof first) => places.ofStepTime(times, index, step - steps + 1);
      const change = `${formatPercent(slowSec / usualSec - 1)} longer (${formatDuration(usualSec)} to ${formatDuration(slowSec)})`;
      const message = `${plural(steps, stepUnit)} took ${change}`;
      const slow = { ...placeOf(first), ...about, kind: 'finding', severity: 'warning', message, lostSec } as const;
      return after
        ? [slow, { ...placeOf(after), ...about, kind: 'recovered', message: 'the speed came back' }]
        : [slow];
    });
}

export function stallEvents(stalls: readonly Stall[], facts: JobFacts, places: Places): TimelineEvent[] {
  const about = { code: 'stalled', metric: metricOf(facts) } as const;
  return stalls.flatMap(({ step, nextStep, index, sec, startSec, isRestart }): TimelineEvent[] => {
    const after = places.ofStepTime(facts.wallTimes!, index, nextStep);
    if (isRestart) return [{ ...after, kind: 'started', message: `restarted after ${formatClock(sec)}`, lostSec: sec }];
    const message = `logged no step for ${formatClock(sec)}`;
    return [
      { ...after, ...about, step, wallSec: startSec, kind: 'finding', severity: 'warning', message, lostSec: sec },
      { ...after, ...about, kind: 'recovered', message: 'went on' },
    ];
  });
}
