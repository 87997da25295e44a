// Ludwig's profiler: one summary for each phase that has ended, at `<kind>_resource_usage/<tag>/run_<N>.json`.
import type { Format } from '../../model/format.ts';
import type { MeanAndMax, Phase } from '../../model/phase.ts';
import type { JsonObject } from '../framing/json.ts';
import { finiteIn, jsonDocumentDecoder } from '../framing/json-document.ts';

const LAYOUT = /^(.*)\/(system|torch_ops)_resource_usage\/(.+)\/run_(\d{1,9})\.json$/;
const MIB = 1024 * 1024;

type Figures = Omit<Phase, 'tag' | 'index'>;

export const ludwigProfiler: Format = {
  name: 'ludwig-profiler',
  traits: {},
  mode: 'whole',
  sniff: (path) => LAYOUT.test(path),
  sniffIsFinal: true,
  place: (path) => ({ folder: LAYOUT.exec(path)![1] || '/', source: 'ludwig-profiler' }),
  open(sink, path) {
    const [, , kind, tag, index] = LAYOUT.exec(path)!;
    return jsonDocumentDecoder(sink, MIB, (summary) => {
      const figures = kind === 'system' ? systemFigures(summary) : torchFigures(summary);
      if (kind === 'system' && figures.durationSec === undefined) sink.problem('total_execution_time is not a number');
      // The device's own figure also covers memory that torch did not allocate.
      sink.phase({ tag: tag!, index: Number(index), isFallback: kind !== 'system', ...figures });
    });
  },
};

function systemFigures(summary: JsonObject): Figures {
  const microseconds = finiteIn(summary.total_execution_time);
  return withoutUnknown({
    durationSec: microseconds === undefined ? undefined : microseconds / 1e6,
    cpuPercent: meanAndMax(summary, (which) => `${which}_cpu_utilization`),
    memoryBytes: meanAndMax(summary, (which) => `${which}_cpu_memory_usage`),
    gpuMemoryBytes: meanAndMax(summary, (which) => `cuda_\\d+_${which}_memory_used`, MIB),
  });
}

/** Its times and CPU memory cover torch's operators only, so they are not the phase's. */
function torchFigures(summary: JsonObject): Figures {
  return withoutUnknown({ gpuMemoryBytes: meanAndMax(summary, (which) => `torch_cuda_\\d+_${which}_memory_used`) });
}

/** Sums over the keys that match, which are one for each device. */
function meanAndMax(summary: JsonObject, keyOf: (which: string) => string, unit = 1): MeanAndMax | undefined {
  const sum = (which: string): number | undefined => {
    const key = new RegExp(`^${keyOf(which)}$`);
    const values = Object.entries(summary).flatMap(([name, value]) => (key.test(name) ? [finiteIn(value)] : []));
    return finiteIn(
      values.reduce<number>((total, value = Number.NaN) => total + value * unit, values.length ? 0 : NaN),
    );
  };
  const figures = withoutUnknown({ mean: sum('average'), max: sum('max') });
  return Object.keys(figures).length > 0 ? figures : undefined;
}

/** An undefined key would hide the other file's figure when the two are merged. */
function withoutUnknown<Known extends object>(figures: Known): Known {
  return Object.fromEntries(Object.entries(figures).filter(([, value]) => value !== undefined)) as Known;
}
