// Readings from a dcgm-exporter that is already running.
import { type GpuReading, type GpuSample, MIB } from '../model/hardware.ts';
import { throttleReasonsIn } from './throttle-mask.ts';

const TIMEOUT_MS = 4000;
const LONGEST_PAGE_BYTES = 32 * MIB;
/** DCGM marks a blank reading with a value near the top of its type. */
const BLANKS = [
  [0x7fff_fff0, 0x7fff_ffff],
  [2 ** 47, Infinity],
] as const;
/** The Xid of a GPU that has fallen off the bus. */
const XID_LOST = 79;

/** Matches `DCGM_FI_DEV_GPU_UTIL{gpu="0",UUID="GPU-a1",Hostname="n1"} 97`. */
const SAMPLE = /^DCGM_FI_DEV_(\w+)\{(.*)\}\s+(\S+)/gm;
const LABEL = /(\w+)="((?:[^"\\]|\\.)*)"/g;

export interface HostReading extends GpuReading {
  /** As the exporter names it. */
  hostname?: string;
}

interface Entity {
  labels: Map<string, string>;
  values: Map<string, number>;
}

/** One reading per host on the page, or one that gives the reason for none. It never rejects. */
export async function readDcgm(url: string): Promise<HostReading[]> {
  const none = (why: string): HostReading[] => [{ reason: `dcgm-exporter ${why}`, gpus: [] }];
  try {
    const response = await fetch(url, { signal: AbortSignal.timeout(TIMEOUT_MS), redirect: 'manual' });
    if (!response.ok || !response.body) return none(`answers with status ${response.status}`);
    const chunks: Uint8Array[] = [];
    let bytes = 0;
    for await (const chunk of response.body) {
      bytes += chunk.length;
      if (bytes > LONGEST_PAGE_BYTES) return none('sends too much');
      chunks.push(chunk);
    }
    const readings = parseDcgm(Buffer.concat(chunks).toString());
    return readings.length > 0 ? readings : none('lists no GPUs');
  } catch (error) {
    const { name, cause } = error as Error & { cause?: NodeJS.ErrnoException };
    return none(name === 'TimeoutError' ? 'is not answering' : `cannot be reached (${cause?.code ?? name})`);
  }
}

function parseDcgm(page: string): HostReading[] {
  const hosts = new Map<string | undefined, Map<number, GpuSample>>();
  for (const entity of entitiesOn(page)) {
    const { labels } = entity;
    const [index, hostname, instance] = [Number(labels.get('gpu')), labels.get('hostname'), labels.get('gpu_i_id')];
    if (!Number.isInteger(index)) continue;
    const gpus = hosts.get(hostname) ?? new Map<number, GpuSample>();
    hosts.set(hostname, gpus);
    const { memoryUsedBytes, memoryTotalBytes, ...shared } = gpuOf(entity, index);
    const memory = { memoryUsedBytes, memoryTotalBytes };
    const instances = gpus.get(index)?.migInstances ?? [];
    const own = instance
      ? { migInstances: [...instances, { index: Number(instance), name: labels.get('gpu_i_profile'), ...memory }] }
      : memory;
    gpus.set(index, { ...shared, ...gpus.get(index), ...own });
  }
  return [...hosts].map(([hostname, gpus]) => ({
    source: 'dcgm',
    hostname,
    gpus: [...gpus.values()].sort((a, b) => a.index - b.index),
  }));
}

function entitiesOn(page: string): Iterable<Entity> {
  const entities = new Map<string, Entity>();
  for (const [, metric, labelText, valueText] of page.matchAll(SAMPLE)) {
    const pairs = [...labelText!.matchAll(LABEL)];
    const labels = new Map(pairs.map(([, name, text]) => [name!.toLowerCase(), text!.replace(/\\(["\\])/g, '$1')]));
    const key = ['hostname', 'gpu', 'gpu_i_id'].map((name) => labels.get(name)).join('\0');
    const entity = entities.get(key) ?? { labels, values: new Map() };
    entities.set(key, entity);
    const value = Number(valueText);
    if (value >= 0 && !BLANKS.some(([low, high]) => value >= low && value <= high)) entity.values.set(metric!, value);
  }
  return entities.values();
}

function gpuOf({ labels, values }: Entity, index: number): GpuSample {
  const identity = { index, uuid: labels.get('uuid'), name: labels.get('modelname') };
  if (values.get('XID_ERRORS') === XID_LOST) return { ...identity, lost: 'the GPU has fallen off the bus (Xid 79)' };
  const inBytes = (mib = Number.NaN): number | undefined => (Number.isNaN(mib) ? undefined : mib * MIB);
  const parts = values.get('FB_USED')! + values.get('FB_FREE')! + (values.get('FB_RESERVED') ?? 0);
  const mask = values.get('CLOCKS_EVENT_REASONS') ?? values.get('CLOCK_THROTTLE_REASONS');
  return {
    ...identity,
    utilizationPercent: values.get('GPU_UTIL'),
    memoryUsedBytes: inBytes(values.get('FB_USED')),
    memoryTotalBytes: inBytes(values.get('FB_TOTAL') ?? parts),
    temperatureC: values.get('GPU_TEMP'),
    powerWatts: values.get('POWER_USAGE'),
    powerLimitWatts: values.get('ENFORCED_POWER_LIMIT') ?? values.get('POWER_MGMT_LIMIT'),
    smClockMhz: values.get('SM_CLOCK'),
    throttleReasons: mask === undefined ? undefined : throttleReasonsIn(BigInt(Math.floor(mask))),
  };
}
