// The fields that nvidia-smi is asked for, and the lines that it prints for them.
import { type GpuSample, MIB } from '../model/hardware.ts';
import { throttleReasonsIn } from './throttle-mask.ts';

// The name comes last, so that a comma in it is harmless. Newer drivers still know the old name of the mask.
const BASIC_FIELDS = ['index', 'uuid', 'utilization.gpu', 'memory.used', 'memory.total', 'temperature.gpu'];
const MORE_FIELDS = ['power.draw', 'enforced.power.limit', 'clocks.sm', 'clocks_throttle_reasons.active'];
/** An unknown field fails the whole query, so an old driver gets a second, shorter one. */
export const QUERIES = [
  [...BASIC_FIELDS, ...MORE_FIELDS, 'name'],
  [...BASIC_FIELDS, 'name'],
];

/**
 * Parses a line such as `0, GPU-a1, 97, 19818, 81559, 61, 512.30, 700.00, 1980, 0x0000000000000004, NVIDIA H100`.
 * Undefined for the other lines that nvidia-smi prints, such as errors and events.
 */
export function parseSmiLine(line: string, fields: string[]): GpuSample | undefined {
  const cells = line.split(',');
  if (cells.length < fields.length || !/^\s*\d+$/.test(cells[0]!)) return undefined;
  const text = (field: string): string => cells[fields.indexOf(field)]?.trim() ?? '';
  const known = (value: string): string | undefined => (/^(\[.*\]|N\/A|)$/.test(value) ? undefined : value);
  const number = (field: string, unit = 1): number | undefined =>
    /^\d+(\.\d+)?$/.test(text(field)) ? Number(text(field)) * unit : undefined;
  const name = known(
    cells
      .slice(fields.length - 1)
      .join(',')
      .trim(),
  );
  const identity = { index: Number(cells[0]), uuid: known(text('uuid')), name };
  if (line.includes('GPU is lost')) return { ...identity, lost: 'the driver has lost the GPU' };
  if (line.includes('requires reset')) return { ...identity, lost: 'the GPU needs a reset' };
  const mask = text('clocks_throttle_reasons.active');
  return {
    ...identity,
    utilizationPercent: number('utilization.gpu'),
    memoryUsedBytes: number('memory.used', MIB),
    memoryTotalBytes: number('memory.total', MIB),
    temperatureC: number('temperature.gpu'),
    powerWatts: number('power.draw'),
    powerLimitWatts: number('enforced.power.limit'),
    smClockMhz: number('clocks.sm'),
    throttleReasons: /^0x[\da-f]+$/i.test(mask) ? throttleReasonsIn(BigInt(mask)) : undefined,
  };
}
