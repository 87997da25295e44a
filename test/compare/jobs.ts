// Made-up jobs whose truth is known.
import { compareJobs } from '../../src/analysis/comparison/compare.ts';
import { JobAnalysis } from '../../src/analysis/job-analysis.ts';
import { fileVersion, START_SEC, scalar } from '../support/event-files.ts';
import { tempFolder } from '../support/folders.ts';
import { attach } from '../support/logs.ts';

export const curve = (step) => 2 + 8 * Math.exp(-step / 100);

function normalFrom(seed) {
  let state = Math.imul(seed + 1, 0x9e3779b1);
  const uniform = () => {
    state = (state + 0x6d2b79f5) | 0;
    const mixed = Math.imul(state ^ (state >>> 15), state | 1);
    return ((mixed ^ (mixed + Math.imul(mixed ^ (mixed >>> 7), mixed | 61))) >>> 0) / 2 ** 32;
  };
  return () => Math.sqrt(-2 * Math.log(1 - uniform())) * Math.cos(2 * Math.PI * uniform());
}

/** With `logsMeans` a point is the mean loss since the one before, as the Hugging Face Trainer logs it. */
export function jobFiles({
  folder = '.',
  steps = 300,
  every = 1,
  stepSec = 1,
  startSec = START_SEC,
  loss = curve,
  lossTag = 'train/loss',
  noise = 0,
  jitter = 0,
  seed = 0,
  logsMeans = false,
  more = () => ({}),
  hparams = undefined,
} = {}) {
  const normal = normalFrom(seed);
  const records = [fileVersion(startSec)];
  let [wallSec, total] = [startSec, 0];
  for (let step = 1; step <= steps; step++) {
    wallSec += stepSec * Math.exp(jitter * normal());
    const value = loss(step) * (1 + noise * normal());
    total += value;
    if (step % every !== 0) continue;
    const values = { [lossTag]: logsMeans ? total / every : value, ...more(step) };
    for (const [tag, each] of Object.entries(values)) records.push(scalar(tag, step, each, wallSec));
    total = 0;
  }
  return {
    [`${folder}/events.out.tfevents.1.host`]: Buffer.concat(records),
    ...(hparams && { [`${folder}/hparams.yaml`]: hparams }),
  };
}

export const jobFolder = (job = {}) => tempFolder(jobFiles(job));

export async function compared(baseline, candidate) {
  const factsOf = async (job) => new JobAnalysis().update((await attach(jobFolder(job))).logs.jobs[0]);
  return compareJobs({ baseline: await factsOf(baseline), candidate: await factsOf(candidate) });
}
