// The CPU that a dashboard takes while the job it shows writes nothing.
import assert from 'node:assert/strict';
import { execFileSync, spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { processesIn } from '../../support/processes.js';
import { writeBigLog } from '../big-log.js';
import { BIN } from '../product.js';

const STEPS = 100_000;
const SETTLING_MS = 5000;
const MEASURED_MS = 30_000;

/** All threads, and the children that it has waited for. */
function cpuTicks(pid) {
  const fieldsAfterName = readFileSync(`/proc/${pid}/stat`, 'utf8').split(') ').at(-1).split(' ');
  return fieldsAfterName.slice(11, 15).reduce((sum, ticks) => sum + Number(ticks), 0);
}

const residentMib = (pid) => readFileSync(`/proc/${pid}/status`, 'utf8').match(/VmRSS:\s+(\d+)/)[1] / 1024;

async function measure(folder) {
  const ticksPerSec = Number(execFileSync('getconf', ['CLK_TCK'], { encoding: 'utf8' }));
  const processes = processesIn(folder);
  const ticksBefore = processes.map(({ pid }) => cpuTicks(pid));
  const startMs = performance.now();
  await sleep(MEASURED_MS);
  const seconds = (performance.now() - startMs) / 1000;
  assert.deepEqual(processesIn(folder), processes, 'a process came or went');
  return processes.map(({ pid, command }, at) => ({
    name: basename(command.match(/\S+\.js\b/)?.[0] ?? command),
    percent: (100 * (cpuTicks(pid) - ticksBefore[at])) / ticksPerSec / seconds,
    mib: residentMib(pid),
  }));
}

function print(period, rows) {
  const sum = (field) => rows.reduce((total, row) => total + row[field], 0);
  const parts = rows.map(({ name, percent }) => `${name} ${percent.toFixed(2)}%`).join(', ');
  console.log(
    `  ${period.padEnd(10)}  ${sum('percent').toFixed(2)}% of a core  (${parts})  ${sum('mib').toFixed(0)} MiB resident`,
  );
}

export async function run(folder) {
  if (spawnSync('tmux', ['-V']).status !== 0) return console.log('  tmux is missing. Run `apt install tmux`.');
  const serverFlags = ['-u', '-f', '/dev/null', '-S', join(folder, 'socket')];
  const tmux = (...args) => execFileSync('tmux', [...serverFlags, ...args], { encoding: 'utf8' });
  const logdir = join(folder, 'run');
  writeBigLog(logdir, STEPS);
  tmux('new-session', '-d', '-x', '160', '-y', '48', '-c', logdir, process.execPath, BIN, '.');
  try {
    const deadlineMs = performance.now() + 60_000;
    while (!tmux('capture-pane', '-p').includes(`step ${STEPS.toLocaleString('en-US')}`)) {
      assert(performance.now() < deadlineMs, 'the dashboard never showed the last step');
      await sleep(100);
    }
    await sleep(SETTLING_MS);
    // Two periods, as the one just after a large read costs more.
    print('first 30 s', await measure(logdir));
    print('next 30 s', await measure(logdir));
  } finally {
    spawnSync('tmux', [...serverFlags, 'kill-server']);
  }
}
