import { chmodSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { parseSmiLine, QUERIES } from '../../src/probes/nvidia-smi-lines.ts';
import { trainwatch } from '../support/cli.ts';
import { tempFolder } from '../support/folders.ts';
import { processesIn } from '../support/processes.js';

const MIB = 1024 * 1024;
const parse = (line) => parseSmiLine(line, QUERIES[0]);

test('a zero is a reading, any other text is none, and a name may hold a comma', () => {
  expect(
    parse('3, GPU-a, 0, 19818, 81559, [N/A], 71.50, [Not Supported], 345, 0x0000000000000044, H100, PCIe'),
  ).toEqual({
    index: 3,
    uuid: 'GPU-a',
    name: 'H100, PCIe',
    utilizationPercent: 0,
    memoryUsedBytes: 19818 * MIB,
    memoryTotalBytes: 81559 * MIB,
    powerWatts: 71.5,
    smClockMhz: 345,
    throttleReasons: ['power_cap', 'thermal'],
  });
});

test('a lost GPU is told from a line that is no reading', () => {
  expect(parse(`1, GPU-b${', [GPU is lost]'.repeat(9)}`)).toEqual({
    index: 1,
    uuid: 'GPU-b',
    lost: 'the driver has lost the GPU',
  });
  expect(parse('Xid 63, row remapping event')).toBeUndefined();
});

// It knows no throttle mask, prints an event between its ticks, and then hangs without another write.
const OLD_SMI = `#!/bin/sh
echo "$1" >> calls
case "$1" in *throttle*) echo 'Field "clocks_throttle_reasons.active" is not a valid field to query.'; exit 2;; esac
printf '0, GPU-a, 97, 100, 200, 61, Tesla K80\\nECC event\\n1, GPU-b, 0, '
printf '0, 200, 30, Tesla K80\\n'
exec sleep 600`;

test('without NVML, an old nvidia-smi gets a shorter query and is not left running', async () => {
  const cwd = tempFolder({ 'nvidia-smi': OLD_SMI, 'libnvidia-ml.so.1': 'not a library' });
  chmodSync(join(cwd, 'nvidia-smi'), 0o755);
  const env = { ...process.env, PATH: `${cwd}:${process.env.PATH}`, LD_LIBRARY_PATH: cwd };
  const document = JSON.parse(trainwatch(['gpus', '--json'], { cwd, env }).stdout);
  expect(document).toMatchObject({
    schema_version: '1.0',
    source: 'nvidia-smi',
    reason: null,
    gpus: [
      { index: 0, name: 'Tesla K80', utilization_percent: 97, memory_used_bytes: 100 * MIB, power_watts: null },
      { index: 1, utilization_percent: 0, memory_used_bytes: 0, temperature_c: 30 },
    ],
  });
  expect(readFileSync(join(cwd, 'calls'), 'utf8').trim().split('\n')).toHaveLength(2);
  if (process.platform === 'linux') await expect.poll(() => processesIn(cwd), { timeout: 20_000 }).toEqual([]);
});
