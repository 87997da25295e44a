import type { HostSample } from '../../model/hardware.ts';
import { formatBytesOf, plural } from '../../model/quantities.ts';
import type { HardwareView } from '../../model/snapshot.ts';
import { faint, SEPARATOR, strong } from '../text/style.ts';
import { cutEnd, joinFitting, padEnd, padStart, safe, widthOf } from '../text/width.ts';
import { type Column, cells, columnsThatFit, titleRule } from '../widgets/columns.ts';
import { meter } from '../widgets/meter.ts';
import { percentHistory } from '../widgets/sparkline.ts';

type Gpu = HardwareView['gpus'][number];

const NAME_WIDTH = 14;
const HISTORY_WIDTH = 12;
const METER_WIDTH = 10;

const rounded = (value: number | undefined): string => (value === undefined ? '?' : String(Math.round(value)));

function memoryOf({ memoryUsedBytes: used, memoryTotalBytes: total }: HostSample): string {
  return used === undefined || total === undefined ? '?' : formatBytesOf(used, total);
}

function memoryMeter({ memoryUsedBytes: used, memoryTotalBytes: total }: Gpu): string {
  return used === undefined || !total ? '' : meter(used / total, METER_WIDTH);
}

const shortName = ({ name = '' }: Gpu): string => safe(name).replace(/^(NVIDIA |Tesla |GeForce )+/, '');

const column = (width: number, priority: number, cell: Column<Gpu>['cell']): Column<Gpu> => ({
  heading: '',
  width,
  priority,
  cell,
});

const COLUMNS: readonly Column<Gpu>[] = [
  column(NAME_WIDTH + 1, 5, (gpu) => padEnd(cutEnd(shortName(gpu), NAME_WIDTH), NAME_WIDTH)),
  column(HISTORY_WIDTH + 1, 2, (gpu) => percentHistory(gpu.utilizationHistory, HISTORY_WIDTH)),
  column(5, 0, (gpu) => strong(`${rounded(gpu.utilizationPercent)}%`)),
  column(METER_WIDTH + 2, 6, memoryMeter),
  column(13, 1, (gpu) => (memoryOf(gpu) === '?' ? '? GiB' : memoryOf(gpu))),
  column(12, 3, (gpu) => `${rounded(gpu.powerWatts)}/${rounded(gpu.powerLimitWatts)} W`),
  column(6, 4, (gpu) => `${rounded(gpu.temperatureC)}°C`),
];

/** The rows it would like. It can make do with one. */
export const hardwareHeight = ({ gpus }: HardwareView): number => (gpus.length === 0 ? 1 : gpus.length + 2);

export function hardwarePane(hardware: HardwareView, width: number, height: number): string[] {
  const { gpus, host } = hardware;
  if (gpus.length === 0 || height <= gpus.length) return [hardwareLine(hardware, width)];
  const columns = columnsThatFit(COLUMNS, width - 3);
  const lines = gpus.map((gpu) => padStart(String(gpu.index), 3) + cells(columns, gpu));
  return [titleRule('gpus', ['this host'], width), ...lines, `  ${hostParts(host).join('  ')}`].slice(0, height);
}

/** All of it in one line: the GPUs' mean load, or why there is none, and the host. */
export function hardwareLine({ gpus, reason, host }: HardwareView, width: number): string {
  const summary = gpus.length > 0 ? gpuSummary(gpus) : faint(reason ? `no GPU: ${safe(reason)}` : 'looking for GPUs');
  const [cpu, memory] = hostParts(host);
  const line = joinFitting([summary, cpu], SEPARATOR, width);
  return widthOf(line) > widthOf(summary) ? joinFitting([line, memory], '  ', width) : line;
}

function gpuSummary(gpus: Gpu[]): string {
  const sum = (read: (gpu: Gpu) => number | undefined): number | undefined => {
    const total = gpus.reduce((sofar, gpu) => sofar + (read(gpu) ?? Number.NaN), 0);
    return Number.isNaN(total) ? undefined : total;
  };
  const load = sum(({ utilizationPercent }) => utilizationPercent && utilizationPercent / gpus.length);
  const memory = {
    memoryUsedBytes: sum((gpu) => gpu.memoryUsedBytes),
    memoryTotalBytes: sum((gpu) => gpu.memoryTotalBytes),
  };
  return `${faint(plural(gpus.length, 'GPU'))} ${strong(`${rounded(load)}%`)}  ${memoryOf(memory)}`;
}

function hostParts(host: HostSample = {}): string[] {
  return [`${faint('host cpu')} ${padStart(`${rounded(host.cpuPercent)}%`, 4)}`, `${faint('ram')} ${memoryOf(host)}`];
}
