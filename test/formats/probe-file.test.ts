import { appendFileSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { NodeFile } from '../../src/cli/probe/node-file.ts';
import { ROOT, tempFolder } from '../support/folders.ts';
import { attach } from '../support/logs.ts';

const IDENTITY = { name: '../n1', hostname: 'n1.cluster', intervalSec: 2, allotted: '0' };
const sample = (timeSec) => ({
  timeSec,
  source: 'nvml',
  gpus: [{ index: 0, utilizationPercent: 0, throttleReasons: ['thermal'], processes: [{ pid: 5, rank: 0 }] }],
  host: { cpuPercent: 12.5, cgroup: { cpuLimitCores: 4 } },
});
const nodeIn = ({ logs }) => [...logs.store.probeFiles][0].nodeLog;

test('the file stays bounded, and a follower has the latest reading through each replacement', async () => {
  const folder = tempFolder();
  const [file, watched] = [new NodeFile(folder, IDENTITY, 4000), await attach(folder)];
  for (let timeSec = 1; timeSec <= 60; timeSec++) {
    await file.add(sample(timeSec));
    expect(statSync(file.path).size).toBeLessThanOrEqual(4000);
    expect(nodeIn(await watched.settle())).toMatchObject({
      identity: IDENTITY,
      latest: sample(timeSec),
      hasEnded: false,
    });
  }
  await file.end();
  expect(nodeIn(await watched.settle()).hasEnded).toBe(true);
  expect(readdirSync(folder)).toEqual(['_._n1.probe.jsonl']);
  expect(watched.stats).toMatchObject({ runs: [], problems: [] });
});

test('a new probe goes on after a torn line, and values of the wrong type are unknown', async () => {
  const folder = tempFolder();
  const first = new NodeFile(folder, IDENTITY);
  await first.add(sample(1));
  appendFileSync(first.path, '{"time_sec":2,"gp');
  await new NodeFile(folder, IDENTITY).add(sample(3));
  appendFileSync(first.path, '{"time_sec":4,"gpus":[null,{"name":"x"},{"index":1,"power_watts":"9","processes":7}]}\n');
  const watched = await attach(folder);
  expect(nodeIn(watched).latest).toEqual({ timeSec: 4, gpus: [{ index: 1 }] });
  expect(watched.stats.problems).toMatchObject([{ message: 'a line that is not a JSON object' }]);
});

test('a file of version 1 opens whole, and a later version is refused by name', async () => {
  const text = readFileSync(join(ROOT, 'test/fixtures/probe-v1.jsonl'), 'utf8');
  const watched = await attach(tempFolder({ 'n1.probe.jsonl': text }));
  expect(nodeIn(watched).latest.gpus[0]).toMatchObject({
    name: 'NVIDIA Mock 80GB',
    powerWatts: 312.5,
    migInstances: [{ index: 0 }],
  });
  expect(watched.stats.problems).toEqual([]);
  const later = await attach(tempFolder({ 'n1.probe.jsonl': text.replace('probe":1', 'probe":2') }));
  expect(later.stats.problems[0].message).toBe('a probe file of version 2 needs a newer trainwatch');
});
