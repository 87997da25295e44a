// Model FLOPs utilisation: a GPU's work in a second, over its peak. It comes with what was assumed, or why it is unknown.

import { peaksOf } from '../../conventions/gpu-peaks.ts';
import { precisionOf, unfitModel } from '../../conventions/model-settings.ts';
import { positiveSetting, type SettingsMap } from '../../conventions/settings.ts';
import type { JobNode } from '../../model/hardware.ts';
import type { JobOptions } from '../../model/job-options.ts';
import type { MfuBasis, Precision, Throughput } from '../../model/verdict.ts';
import { TERA } from './throughput.ts';
import { times } from './work.ts';

type WorkRate = { tflopsPerGpu: number } & Pick<MfuBasis, 'formula' | 'flopsPerToken'>;
type Peak = { peakTflops: number } & Pick<MfuBasis, 'gpu' | 'precision'>;

/** A smaller figure is in millions or billions. */
const FEWEST_PARAMETERS = 1e5;

/** All that the logs and flags tell. Only the GPU's name may come from elsewhere. */
export interface MfuInputs {
  /** Or why it is unknown. */
  work: WorkRate | string;
  flaggedPeak?: number;
  precision?: Precision;
  recordedGpu?: string;
}

export function mfuInputsOf(rates: Throughput, settings: SettingsMap, options: JobOptions, gpus?: number): MfuInputs {
  const { tflopsPerGpu, tokensPerSec } = rates;
  const flopsPerToken = tokensPerSec.perGpu === undefined ? undefined : options.flopsPerToken;
  return {
    work:
      tflopsPerGpu === undefined
        ? estimatedWork(rates, settings, options, gpus)
        : { tflopsPerGpu, flopsPerToken, formula: flopsPerToken === undefined ? 'logged_flops' : 'flops_per_token' },
    flaggedPeak: options.peakTflops,
    precision: precisionOf(settings),
    recordedGpu: settings.get('work.device_name')?.toString(),
  };
}

/** The count of the PaLM paper: 6 operations for each parameter and token, and 12 × layers × width × length for attention. */
function estimatedWork(
  rates: Throughput,
  settings: SettingsMap,
  options: JobOptions,
  gpus?: number,
): WorkRate | string {
  const recorded = (name: string): number | undefined => Number(settings.get(`work.${name}`)) || undefined;
  const counted = recorded('matrix_parameters');
  // The recorder knows of other ranks, so without any its one process is the whole job.
  const isAlone = counted !== undefined && gpus === undefined;
  const [tokens, samples] = [rates.tokensPerSec, rates.samplesPerSec].map(
    ({ job, perGpu }) => perGpu ?? (isAlone ? job : undefined),
  );
  const batch = settings.get('batch_size_per_process') ?? positiveSetting(settings, 'deviceBatchSize');
  const inputLength = recorded('input_rows') === batch ? recorded('input_length') : undefined;
  const tokensPerSec = tokens ?? times(samples, inputLength);

  const rate = (formula: WorkRate['formula'], flopsPerToken: number): WorkRate | string => {
    if (tokensPerSec !== undefined)
      return { formula, flopsPerToken, tflopsPerGpu: (tokensPerSec * flopsPerToken) / TERA };
    return rates.tokensPerSec.job === undefined
      ? 'tokens a second are unknown; give --batch-size and --seq-len'
      : 'the number of GPUs is unknown; give --gpus';
  };
  if (options.flopsPerToken !== undefined) return rate('flops_per_token', options.flopsPerToken);
  const unfit = unfitModel(settings);
  if (unfit) return `the model is ${unfit}, so its work is unknown; give --flops-per-token`;
  const logged = positiveSetting(settings, 'parameters') ?? 0;
  const parameters = counted ?? (logged >= FEWEST_PARAMETERS ? logged : undefined);
  if (parameters === undefined) return "the logs give neither TFLOP/s nor the model's size; give --flops-per-token";

  const layers = recorded('layers') ?? positiveSetting(settings, 'layers');
  const width = recorded('hidden_size') ?? positiveSetting(settings, 'hiddenSize');
  const length = options.sequenceLength ?? inputLength ?? positiveSetting(settings, 'sequenceLength');
  const attention = times(times(layers, width), length);
  return attention === undefined ? rate('6N', 6 * parameters) : rate('6N+12LHT', 6 * parameters + 12 * attention);
}

/** `--peak-tflops` wins over the job's own MFU, which wins over a peak from the table. */
export function withMfu(rates: Throughput, inputs: MfuInputs, nodes: readonly JobNode[]): Throughput {
  const { work, flaggedPeak } = inputs;
  const isFlagged = flaggedPeak !== undefined && rates.tflopsPerGpu !== undefined;
  if (rates.mfu !== undefined && !isFlagged) return { ...rates, mfuBasis: { formula: 'logged_mfu' } };
  if (typeof work === 'string') return { ...rates, whyNoMfu: work };
  const peak = flaggedPeak === undefined ? peakOf(inputs, nodes) : { peakTflops: flaggedPeak };
  if (typeof peak === 'string') return { ...rates, whyNoMfu: `${peak}; give --peak-tflops` };
  const { tflopsPerGpu, ...formula } = work;
  const mfu = tflopsPerGpu / peak.peakTflops;
  if (mfu > 1 && !isFlagged)
    return { ...rates, whyNoMfu: 'it would be over 100%, so the work, the precision or the number of GPUs is wrong' };
  return { ...rates, tflopsPerGpu, mfu, mfuBasis: { ...formula, ...peak } };
}

function peakOf({ precision, recordedGpu }: MfuInputs, nodes: readonly JobNode[]): Peak | string {
  const possible = nodes.flatMap(({ isJobs, gpus }) => (isJobs ? gpus : [])).filter(({ isJobs }) => isJobs !== false);
  const gpus = possible.some(({ isJobs }) => isJobs) ? possible.filter(({ isJobs }) => isJobs) : possible;
  if (/\bMIG\b/.test(recordedGpu ?? '') || gpus.some(({ migInstances }) => migInstances))
    return 'a MIG instance has only part of a GPU';
  const read = gpus.map(({ name }) => name ?? '');
  // A recording names the GPU of one rank, and the readings show whether the others are of its kind.
  const names =
    recordedGpu === undefined ? read : [recordedGpu, ...gpus.flatMap((gpu) => (gpu.isJobs && gpu.name) || [])];
  if (!names[0]) return "the job's GPU is unknown";
  if (new Set(names.map((name) => peaksOf(name)?.gpu ?? name)).size > 1) return 'the GPUs are of several kinds';
  const peaks = peaksOf(names[0]);
  if (!peaks) return `no peak is known for ${names[0]}`;
  if (!precision) return 'the precision is unknown';
  const peakTflops = peaks.tflops[precision];
  return peakTflops ? { peakTflops, gpu: peaks.gpu, precision } : `no ${precision} peak is known for ${peaks.gpu}`;
}
