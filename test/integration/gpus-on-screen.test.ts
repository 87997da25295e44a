import { appendFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { eventFile, START_SEC, scalars } from '../support/event-files.ts';
import { tempFolder } from '../support/folders.ts';
import { buildMockNvml } from '../support/mock-nvml.ts';
import { lacks, showsStep } from '../support/screen-reading.ts';
import { startTrainwatch } from '../support/tmux.ts';

const LOG = 'job/events.out.tfevents.1.host';
const BUSY_GPU = /\b0 .*Mock.* 87%.* 20\/80 GiB/;

function watchWithDriver(settings) {
  const cwd = tempFolder({ [LOG]: eventFile({ to: 20 }) });
  return startTrainwatch(['job'], { cwd, width: 100, env: buildMockNvml(tempFolder(), settings) });
}

test('each GPU has a row with its load and memory, an idle one too', async () => {
  const pane = watchWithDriver({ utilizationPercent: [87, 0], memoryUsedMib: [20480, 1024] });
  expect(await pane.waitFor(showsStep(20), BUSY_GPU)).toMatch(/\b1 .*Mock.* 0%.* 1\.0\/80 GiB/);
});

test('without a driver one line says why, and the job is still shown', async () => {
  const pane = watchWithDriver({ faults: { nvmlInit_v2: 9 } });
  expect(await pane.waitFor(showsStep(20), 'driver is not loaded')).not.toContain('Mock');
});

test('while the driver hangs its numbers are withdrawn and the job is still followed', async () => {
  const faultSwitch = join(tempFolder(), 'hang');
  const pane = watchWithDriver({ faults: { nvmlDeviceGetPowerUsage: 'hang' }, faultSwitch });
  await pane.waitFor(showsStep(20), BUSY_GPU);

  writeFileSync(faultSwitch, '');
  expect(await pane.waitFor('not answering')).not.toMatch(BUSY_GPU);
  appendFileSync(join(pane.cwd, LOG), scalars({ from: 21, to: 30, startSec: START_SEC + 20 }));
  await pane.waitFor(showsStep(30), 'not answering');

  rmSync(faultSwitch);
  await pane.waitFor(BUSY_GPU, lacks('not answering'));
});

test('a driver that hangs from the start holds up neither the screen nor quitting', async () => {
  const pane = watchWithDriver({ faults: { nvmlInit_v2: 'hang' } });
  await pane.waitFor(showsStep(20), 'not answering');
  pane.sendKeys('q');
  expect(await pane.exitCode()).toBe(0);
  await pane.expectNoProcessLeft();
});
