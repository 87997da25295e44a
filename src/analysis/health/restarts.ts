// Where a job restarted, by the steps in its logs.
import type { Restart } from '../../store/repeated-steps.ts';
import type { JobOutline } from '../job-facts.ts';
import { freshStartsIn } from './fresh-starts.ts';

/** Resumes and starts from scratch, oldest first. */
export function restartsOf(outline: JobOutline): readonly Restart[] {
  const { axis } = outline;
  const resumes = axis?.series.restarts ?? [];
  const fresh = axis?.role === 'loss' ? freshStartsIn(axis.series.points) : [];
  const own = [...resumes, ...fresh.filter(({ index }) => !resumes.some((resume) => resume.index === index))];
  const inBar = restartsOnlyInBar(outline);
  return inBar && inBar.length > own.length ? inBar : own.sort((a, b) => a.index - b.index);
}

/**
 * The restarts of a progress bar in the loss's log, if it shows more than the loss does. A resume that goes back by
 * less than the logging interval repeats no step of the loss.
 */
export function restartsOnlyInBar({ axis, stepTimes }: JobOutline): readonly Restart[] | undefined {
  const bar = stepTimes?.isSmoothed ? stepTimes.metric : undefined;
  if (!bar || bar.files !== axis?.files) return undefined;
  return bar.series.restarts.length > axis.series.restarts.length ? bar.series.restarts : undefined;
}
