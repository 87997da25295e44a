// Which checkpoint to go on from, as far as the spans and the disk show any.
import { checkpointSchedule } from '../analysis/hardware/checkpoints.ts';
import type { RuleFacts, WatchedMetric } from '../analysis/job-facts.ts';
import { dateOf } from '../analysis/timeline/attempts.ts';
import type { Checkpoint, Storage } from '../model/hardware.ts';

/** A last checkpoint is saved after the last record. One much later has the time of a copy. */
export const LAST_SAVE_SEC = 600;

export const RESUME_IF_SAVED = 'Resume from the last checkpoint, if it saved one.';

export function resumeAdvice(facts: RuleFacts, storage: Storage | undefined): string {
  if (checkpointSchedule(facts, storage)) return 'Resume from the last checkpoint.';
  // Without a trace to show saves, the checkpoints may well lie where we do not look.
  return facts.spanTrees.some(({ hasTrace }) => hasTrace)
    ? 'No checkpoint was recorded, or found beside the logs.'
    : RESUME_IF_SAVED;
}

/** For a metric that ends in values that are not finite. */
export function rollBackAdvice(
  { metric, nonFinite, hasCountedSteps }: WatchedMetric,
  { stepUnit }: RuleFacts,
  storage: Storage | undefined,
): string {
  const { points } = metric.series;
  const onset = points.length - nonFinite.ongoing!.count;
  const hasSteps = !hasCountedSteps && stepUnit !== 'epoch';
  // A console's times are in a zone that it does not name.
  const secAt = (index: number): number => (metric.traits.isConsole ? undefined : dateOf(points.wallAt(index))) ?? NaN;
  /** It began after the last finite point, so between that and the onset a checkpoint is on neither side. */
  const sideOf = ({ step, savedSec = NaN }: Partial<Checkpoint>): 'before' | 'after' | undefined => {
    const [at, placeOf] =
      step !== undefined && hasSteps
        ? [step, (index: number) => points.stepAt(index)]
        : [savedSec <= secAt(points.length - 1) + LAST_SAVE_SEC ? savedSec : NaN, secAt];
    if (onset > 0 && at <= placeOf(onset - 1)) return 'before';
    return at >= placeOf(onset) ? 'after' : undefined;
  };
  const { checkpoints = [], numbered = [] } = storage ?? {};
  const [newest] = checkpoints;
  const sound = [...checkpoints, ...numbered.toSorted((a, b) => b.step - a.step)].find(
    (each) => sideOf(each) === 'before',
  );
  const warning =
    newest && sideOf(newest) === 'after' ? `The newest checkpoint, ${newest.name}, was written after that. ` : '';
  if (sound) return `${warning}Restart from ${sound.name}`;
  return warning
    ? `${warning}Restart from an earlier one if you kept any`
    : 'Restart from an earlier checkpoint if there is one';
}
