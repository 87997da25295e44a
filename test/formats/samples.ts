// One small file of each format, for the properties that must hold for all of them.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { eventFile } from '../support/event-files.ts';
import { CORPUS, ROOT } from '../support/folders.ts';

/** The name and bytes of the first file of a corpus case whose path ends with `ending`. */
export function recorded(caseName, ending) {
  const logs = join(CORPUS, caseName, 'logs');
  const name = readdirSync(logs, { recursive: true })
    .sort()
    .find((path) => path.endsWith(ending));
  return [name, readFileSync(join(logs, name))];
}

const steps = Array.from({ length: 40 }, (_, at) => at + 1);
const records = steps.map((step) => ({ step, loss: 1 / step, perf: { step_time: step / 8 } }));
const history = { accuracy: steps.map((step) => step / 40), loss: steps.map((step) => 1 / step) };
const chromeEvents = steps.flatMap((step) => [
  { ph: 'B', name: 'step', ts: 1.8e15 + 1000 * step, pid: 1, tid: 1 },
  { ph: 'E', ts: 1.8e15 + 1001 * step, pid: 1, tid: 1 },
]);
const shared = steps.flatMap((step) => ['a,0', 'a,1', 'b,0'].map((owner) => `${owner},${step},${1 / step}\n`));
const made = (name, contents) => [name, Buffer.from(contents)];

export const SAMPLES = {
  'event file': made('events.out.tfevents.1.node', eventFile({ to: 100 })),
  'W&B log': recorded('wandb-offline', '.wandb'),
  'MLflow metric': recorded('mlflow-filestore', 'metrics/loss'),
  'MLflow run': recorded('mlflow-filestore', 'f54/meta.yaml'),
  'MLflow database': made('mlflow.db', readFileSync(join(ROOT, 'test/fixtures/sqlite/grown.db'))),
  OneLogger: recorded('one-logger-killed', '.jsonl'),
  'Chrome trace': made('a.trace.json', `[\n${chromeEvents.map((event) => `${JSON.stringify(event)},\n`).join('')}`),
  'torch.profiler': recorded('trace-torch-profiler', '.json'),
  'gzipped torch.profiler': recorded('trace-torch-profiler', '.gz'),
  OTLP: recorded('trace-otlp', '.jsonl'),
  'console spans': recorded('trace-otel-console', '.log'),
  'candle-graph': recorded('candle-graph-schema10', '.jsonl'),
  'trainer state': recorded('json-hf-trainer-state', '40/trainer_state.json'),
  'Ludwig profiler': recorded('ludwig-profiler', 'system_resource_usage/training/run_0.json'),
  settings: recorded('csv-lightning', 'hparams.yaml'),
  CSV: recorded('csv-lightning', '.csv'),
  'CSV of several runs': made('sweep.csv', `run,rank,step,loss\n${shared.join('')}`),
  'gzipped CSV': made('training.csv.gz', gzipSync(recorded('csv-keras', '.csv')[1])),
  'JSON lines': recorded('jsonl-fault-nan-and-torn-line', '.jsonl'),
  'JSON records': made('metrics.json', JSON.stringify(records, null, 2)),
  'JSON history': made('history.json', JSON.stringify(history)),
  'Trainer console': recorded('text-hf-stdout', '.log'),
  'Megatron console': recorded('text-megatron', '.out'),
  'torchtitan console': recorded('text-torchtitan', '.out'),
};
