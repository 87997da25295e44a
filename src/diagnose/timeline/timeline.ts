// What happened to a job. Nothing here remembers what it has seen, so the result does not depend on when the logs were read.
import type { Liveness } from '../../analysis/health/state.ts';
import type { JobFacts } from '../../analysis/job-facts.ts';
import { attemptsOf, dateOf } from '../../analysis/timeline/attempts.ts';
import { earlierDeathsOf } from '../../analysis/timeline/deaths.ts';
import { type Place, Places } from '../../analysis/timeline/places.ts';
import { stallsOf } from '../../analysis/timeline/stalls.ts';
import type { SupersededLoss } from '../../analysis/timeline/superseded-loss.ts';
import type { Checkpoint } from '../../model/hardware.ts';
import type { TimelineEvent } from '../../model/timeline.ts';
import { type Finding, type Verdict, WITHOUT_ONSET } from '../../model/verdict.ts';
import { formatDuration } from '../../wording/quantities.ts';
import { LAST_SAVE_SEC } from '../checkpoint-advice.ts';
import { diverging } from '../diverging.ts';
import { nonFinite } from '../non-finite.ts';
import { deathEvents, endEvent, hangEvents, startEvents } from './attempt-events.ts';
import { lossEvents } from './loss-events.ts';
import { slowEvents, stallEvents, steadyEvents } from './speed-events.ts';

const OVER: Liveness = { state: 'idle', isQuiet: false, silentSec: 0, limitSec: 0 };

interface TimelineSources {
  facts: JobFacts;
  verdict: Verdict;
  supersededLosses: readonly SupersededLoss[];
  /** On disk. They stand in where no span shows a save. */
  checkpoints: readonly Checkpoint[];
  sharedRuns: Parameters<typeof earlierDeathsOf>[2];
}

export function timelineOf({
  facts,
  verdict,
  supersededLosses,
  checkpoints,
  sharedRuns,
}: TimelineSources): TimelineEvent[] {
  const attempts = attemptsOf(facts, facts.restarts, facts.totalSteps);
  const places = new Places(facts, attempts);
  const deaths = earlierDeathsOf(facts, attempts, sharedRuns);
  const loss = facts.loss?.metric.series;
  const history = [
    ...startEvents(facts, attempts, deaths),
    ...steadyEvents(facts, places),
    ...checkpointEvents(places, checkpoints),
    ...(loss ? lossEvents(facts, (index) => places.ofPoint(loss, index)) : []),
    ...supersededLosses.flatMap((superseded) => supersededEvents(facts, superseded)),
    ...slowEvents(facts, places),
    ...stallEvents(stallsOf(facts, facts.attemptSpeeds), facts, places),
    ...hangEvents(facts, attempts, verdict),
    ...deathEvents(attempts, deaths),
  ];
  const isTold = ({ code, step, metric }: Finding): boolean =>
    code === 'loss_spike' ||
    (code === 'non_finite' &&
      metric === facts.loss?.metric.label &&
      facts.loss!.nonFinite.past[0]?.firstStep === step &&
      step !== undefined);
  const standing = verdict.findings
    .filter((finding) => !isTold(finding))
    .map((finding) => findingEvent(finding, placeOfFinding(finding, places), verdict));
  return [
    ...inOrder([...history, ...standing.filter(({ code }) => code !== 'crashed')]),
    ...standing.filter(({ code }) => code === 'crashed'),
    ...endEvent(attempts, verdict),
  ];
}

function findingEvent(
  { code, severity, cause, rank, metric, evidence }: Finding,
  place: Place,
  verdict?: Verdict,
): TimelineEvent {
  const lostSec = code === 'stalled' ? verdict?.dataAgeSec : undefined;
  return { ...place, kind: 'finding', code, severity, cause, rank, metric, message: evidence, lostSec };
}

function placeOfFinding({ code, step }: Finding, places: Places): Place {
  const attempt = places.attempts.length - 1;
  const { lastStepSec, endSec } = places.attempts[attempt]!;
  if (code === 'crashed') return { attempt, step, wallSec: endSec };
  if (code === 'stalled') return { attempt, step, wallSec: lastStepSec };
  return step === undefined || WITHOUT_ONSET.includes(code) ? { attempt } : places.ofStep(step);
}

function checkpointEvents(places: Places, onDisk: readonly Checkpoint[]): TimelineEvent[] {
  const saves = places.saves();
  if (saves.length > 0)
    return saves.map(({ sec, ...place }) => ({
      ...place,
      kind: 'checkpoint',
      message: `checkpoint saved in ${formatDuration(sec)}`,
    }));
  const endSec = places.attempts.at(-1)!.endSec ?? -Infinity;
  return onDisk.flatMap(({ name, step, savedSec }): TimelineEvent | [] => {
    const byTime = savedSec <= endSec + LAST_SAVE_SEC ? places.ofTime(savedSec) : undefined;
    const place = step === undefined ? byTime : places.ofStep(step);
    return place ? { ...place, kind: 'checkpoint', message: `checkpoint saved as ${name}` } : [];
  });
}

/** What the loss did in the steps that a restart took back. */
function supersededEvents(live: JobFacts, { attempt, fromStep, loss }: SupersededLoss): TimelineEvent[] {
  const facts = { ...live, loss, gradNorm: undefined, otherLosses: [] };
  const { points } = loss.metric.series;
  const placeOf = (index: number): Place => ({
    attempt,
    step: points.stepAt(index),
    wallSec: dateOf(points.wallAt(index)),
  });
  const lasting = (loss.nonFinite.ongoing ? [nonFinite] : [diverging]).flatMap(({ code, judge }) => {
    const result = judge(facts, OVER, { nowSec: 0, nodes: [] }, []);
    return (typeof result === 'string' ? [] : result).flatMap((found) =>
      found.step === undefined ? [] : findingEvent({ code, ...found }, placeOf(points.indexOfStep(found.step))),
    );
  });
  return [...lossEvents(facts, placeOf), ...lasting].filter(({ step }) => step! >= fromStep);
}

/** By attempt and step, since many logs have no times. A crash before any step comes before its attempt's start. */
function inOrder(events: TimelineEvent[]): TimelineEvent[] {
  const starts = new Map(
    events.toReversed().flatMap((event) => (event.kind === 'started' ? [[event.attempt, event]] : [])),
  );
  const positionOf = (event: TimelineEvent): number[] => {
    const { code, attempt, step, wallSec } = event;
    if (starts.get(attempt) === event) return [attempt, 1];
    if (code === 'crashed' && step === undefined) return [attempt, 0];
    return [attempt, 2, step ?? Infinity, Number(code === 'crashed'), wallSec ?? Infinity];
  };
  const placed = events.map((event) => ({ event, position: positionOf(event) }));
  placed.sort(({ position: a }, { position: b }) => {
    const at = a.findIndex((part, index) => part !== b[index]);
    return at < 0 ? 0 : a[at]! - b[at]!;
  });
  const byStep = placed.map(({ event }) => event);
  // Where events have times, those decide among them.
  const dated = byStep
    .filter(({ wallSec }) => wallSec !== undefined)
    .sort((a, b) => a.attempt - b.attempt || a.wallSec! - b.wallSec!);
  let next = 0;
  return byStep.map((event) => (event.wallSec === undefined ? event : dated[next++]!));
}
