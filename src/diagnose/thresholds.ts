import type { RuleFacts } from '../analysis/job-facts.ts';
import { latestFinite } from '../analysis/metrics/metric.ts';
import { median } from '../analysis/numbers/robust.ts';
import type { ThresholdName, ThresholdResult } from '../model/thresholds.ts';
import { formatBytes, formatDuration, formatNumber, formatPercent } from '../wording/quantities.ts';

const LOSS_POINTS = 5;
const NO_STEP_TIME = 'the logs give no step time';

interface Measure {
  title: string;
  read(facts: RuleFacts): number | undefined;
  format(value: number): string;
  isSpeed: boolean;
  /** What to say when the logs do not give it. */
  lack: string | ((facts: RuleFacts) => string);
}

const speedMeasure = (title: string, read: Measure['read'], lack: Measure['lack'], format = formatNumber): Measure => ({
  title,
  read,
  format,
  isSpeed: true,
  lack,
});

const MEASURES: Record<ThresholdName, Measure> = {
  max_step_time: speedMeasure('step time', ({ speed }) => speed?.stepTimeSec.mean, NO_STEP_TIME, formatDuration),
  min_steps_per_sec: speedMeasure('steps/s', ({ speed }) => speed && 1 / speed.stepTimeSec.mean, NO_STEP_TIME),
  min_samples_per_sec: speedMeasure(
    'samples/s of the job',
    ({ throughput }) => throughput.samplesPerSec.job,
    'give --batch-size',
  ),
  min_tokens_per_sec: speedMeasure(
    'tokens/s of the job',
    ({ throughput }) => throughput.tokensPerSec.job,
    'give --batch-size and --seq-len, or --gpus',
  ),
  min_tokens_per_sec_per_gpu: speedMeasure(
    'tokens/s per GPU',
    ({ throughput }) => throughput.tokensPerSec.perGpu,
    'give --gpus, --batch-size and --seq-len',
  ),
  min_tflops_per_gpu: speedMeasure(
    'TFLOP/s per GPU',
    ({ throughput }) => throughput.tflopsPerGpu,
    'give --tflops-tag or --flops-per-token',
  ),
  min_mfu: speedMeasure(
    'MFU',
    ({ throughput }) => throughput.mfu,
    ({ throughput }) => throughput.whyNoMfu ?? 'there is no data yet',
    formatPercent,
  ),
  max_loss: {
    title: 'loss',
    read: lossNow,
    format: formatNumber,
    isSpeed: false,
    lack: 'no finite training loss is logged; see --loss-tag',
  },
  max_memory: {
    title: 'memory',
    read: (facts) => facts.peakMemoryBytes,
    format: formatBytes,
    isSpeed: false,
    lack: 'no memory use with a known unit is logged',
  },
};

export function judgeThreshold(name: ThresholdName, limit: number, facts: RuleFacts | undefined): ThresholdResult {
  const { title, read, format, isSpeed, lack } = MEASURES[name];
  const value = facts && read(facts);
  const obstacle = !facts
    ? 'there is no data yet'
    : value === undefined
      ? typeof lack === 'string'
        ? lack
        : lack(facts)
      : isSpeed && facts.speed?.isSteady === false && 'the speed has not settled';
  if (obstacle || value === undefined) return { name, limit, message: `${title} cannot be measured: ${obstacle}` };
  const isCeiling = name.startsWith('max');
  const isMet = isCeiling ? value <= limit : value >= limit;
  const relation = isCeiling ? (isMet ? 'within' : 'above') : isMet ? 'at or above' : 'below';
  return {
    name,
    limit,
    value,
    isMet,
    message: `${title} is ${format(value)}, ${relation} the limit of ${format(limit)}`,
  };
}

/** The lower of the last value and the median of the last few, so that neither one hard batch nor lag fails a job. */
function lossNow({ loss }: RuleFacts): number | undefined {
  const recent = loss ? latestFinite(loss.metric.series.points, LOSS_POINTS) : [];
  return recent.length > 0 ? Math.min(recent.at(-1)!, median(recent)) : undefined;
}
