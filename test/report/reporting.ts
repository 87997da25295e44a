import { parseAssignments } from '../../src/analysis/cloudai/given-config.ts';
import { trainingResults } from '../../src/analysis/cloudai/results.ts';
import { cloudaiJson } from '../../src/report/cloudai.ts';
import { bytesField, event, intField, summary } from '../support/event-files.ts';
import { attach } from '../support/logs.ts';

/** The report of the job that has a run whose name starts with `run`, parsed back, and its warnings. */
export async function reportOf(folder, { run = '', set = [], tags = {} } = {}) {
  const { logs } = await attach(folder);
  const job = logs.jobs.find(({ runs }) => runs.some(({ name }) => name.startsWith(run)));
  const around = { jobs: logs.jobs, files: logs.store.files };
  const results = trainingResults(job, around, { given: parseAssignments(set), tags });
  const text = [...cloudaiJson(results)].join('');
  return { ...JSON.parse(text), text, warnings: results.warnings.join('\n') };
}

export const EVENTS = 'events.out.tfevents.1790000000.host';

export const nemoTags = (step) => ({
  'train_step_timing in s': 2,
  reduced_train_loss: step,
  max_memory_reserved: 2 ** 33,
  max_memory_allocated: 2 ** 32,
});

export const megatronTags = (step) => ({
  'iteration-time': 2,
  'lm loss': step,
  'mem-reserved-bytes': 2 ** 33,
  'mem-allocated-bytes': 2 ** 32,
});

export const bridgeTags = (step) => ({
  'iteration-time': 2,
  'lm loss': step,
  'memory/mem-reserved-gigabytes': 8,
  'memory/mem-allocated-gigabytes': 4,
});

/** Megatron-LM's text summaries. */
export function argumentEvents(values, wallSec) {
  const metadata = bytesField(9, bytesField(1, bytesField(1, 'text')));
  const tensor = (text) => bytesField(8, intField(1, 7), bytesField(8, text));
  const value = (name, text) => bytesField(1, bytesField(1, `${name}/text_summary`), metadata, tensor(text));
  return Buffer.concat(
    Object.entries(values).map(([name, each]) => event(0, wallSec, summary(value(name, `${each}`)))),
  );
}
