import { largest, sum } from '../analysis/numbers/robust.ts';
import { type GpuSample, isThrottledByFault, type JobNode } from '../model/hardware.ts';
import type { GpuRow, HardwareView, NodeRow } from '../model/snapshot.ts';
import { rowsAround } from './rows-around.ts';

const HISTORY_READINGS = 24;
const PROCESSES_SHOWN = 4;

export function hardwareView(nodes: JobNode[], cursor: number, rows: number): HardwareView {
  const gpus = nodes.flatMap(({ name, state, gpus }) => (state === 'live' ? gpus.map((gpu) => ({ gpu, name })) : []));
  const row = ({ gpu: { history, ...gpu }, name }: (typeof gpus)[0], place: number): GpuRow => ({
    ...gpu,
    processes: gpu.processes?.toSorted((a, b) => (b.memoryBytes ?? 0) - (a.memoryBytes ?? 0)).slice(0, PROCESSES_SHOWN),
    place,
    node: name,
    utilizationHistory: history.recent('utilizationPercent', HISTORY_READINGS),
  });
  return { nodes: nodes.map(nodeRow), gpus: { total: gpus.length, rows: rowsAround(gpus, cursor, rows, row) } };
}

function nodeRow({ name, isLocal, state, readSec, reason, host, gpus }: JobNode): NodeRow {
  const present = gpus.filter(({ lost }) => !lost);
  // A total with a part missing would be wrong.
  const combined = (field: keyof GpuSample, combine: (values: number[]) => number = sum): number | undefined => {
    const total = combine(present.map((gpu) => (gpu[field] as number | undefined) ?? Number.NaN));
    return present.length > 0 && Number.isFinite(total) ? total : undefined;
  };
  return {
    ...{ name, isLocal, state, readSec, reason, host },
    loads: gpus.map(({ utilizationPercent = Number.NaN }) => utilizationPercent),
    lost: gpus.filter(({ lost }) => lost).map(({ index }) => index),
    throttled: gpus.filter(isThrottledByFault).map(({ index }) => index),
    utilizationPercent: combined('utilizationPercent', (values) => sum(values) / values.length),
    memoryUsedBytes: combined('memoryUsedBytes'),
    memoryTotalBytes: combined('memoryTotalBytes'),
    powerWatts: combined('powerWatts'),
    powerLimitWatts: combined('powerLimitWatts'),
    temperatureC: combined('temperatureC', largest),
  };
}
