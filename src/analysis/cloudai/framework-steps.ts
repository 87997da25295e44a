// The steps of the frameworks that CloudAI knows, by CloudAI's own rules rather than the store's.
import { FRAMEWORKS, type Framework, REQUIRED_FIELDS, STEP_FIELDS } from '../../conventions/cloudai.ts';
import type { Series } from '../../store/series.ts';
import type { Job } from '../jobs/job.ts';
import { joinColumns, type Step, type StepColumns } from './steps.ts';

const seriesOf = (job: Job): Series[] => job.runs.flatMap((run) => run.series);

function eventSeriesOf(job: Job): Series[] {
  const sources = new Set(job.files.flatMap(({ origin }) => (origin.traits.isEventFile ? origin.source : [])));
  return seriesOf(job).filter(({ source }) => sources.has(source));
}

/** The frameworks whose loss tag the job logs, the best fit first. */
export function likelyFrameworks(job: Job): Framework[] {
  const logged = new Set(seriesOf(job).map(({ tag }) => tag));
  const fit = ({ tags }: Framework): number => Object.values(tags).filter((tag) => logged.has(tag)).length;
  return FRAMEWORKS.filter(({ tags }) => logged.has(tags.loss)).sort((a, b) => fit(b) - fit(a));
}

/** The required tags that no event file of the job has. */
export function missingTags(job: Job, { tags }: Framework): string[] {
  const logged = new Set(eventSeriesOf(job).map(({ tag }) => tag));
  return REQUIRED_FIELDS.map((field) => tags[field]).filter((tag) => !logged.has(tag));
}

/** Returns only the steps that have every required field. */
export function frameworkSteps(job: Job, { tags, unitBytes }: Framework): Step[] {
  const series = eventSeriesOf(job);
  const columns: StepColumns = {};
  for (const field of STEP_FIELDS) {
    const tagged = series.filter(({ tag }) => tag === tags[field]);
    columns[field] = latestByStep(tagged, field.endsWith('_bytes') ? unitBytes : 1);
  }
  return joinColumns(columns).filter((step) => REQUIRED_FIELDS.every((field) => step[field] !== undefined));
}

/** A dead attempt's steps stay until the next attempt overwrites them. */
function latestByStep(series: Series[], scale: number): Map<number, number> {
  const values = new Map<number, number>();
  const wallTimes = new Map<number, number>();
  for (const points of series.map((each) => each.allPoints())) {
    for (let at = 0; at < points.length; at++) {
      const [step, wallSec] = [points.stepAt(at), points.wallAt(at)];
      if (wallSec < (wallTimes.get(step) ?? -Infinity)) continue;
      wallTimes.set(step, wallSec);
      values.set(step, points.valueAt(at) * scale);
    }
  }
  return values;
}
