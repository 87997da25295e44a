// Real processes write the logs. Only the engine's clock is moved on.
import { spawn } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { Engine } from '../../src/engine/engine.ts';
import { processAt } from '../../src/probes/process-table.ts';
import { tempFolder } from '../support/folders.ts';
import { codesOf, verdictAt } from '../support/verdicts.ts';

/** Prints a file, and stays. */
const JOB = `const fs = require('node:fs');
fs.writeSync(1, fs.readFileSync('../printed'));
fs.appendFileSync('../pids', process.pid + ' ');
setInterval(() => {}, 1000);`;
const RUN = `${process.execPath} ../job.cjs`;
const WAIT = { timeout: 20_000 };
const steps = (to, of = '/100') =>
  Array.from({ length: to }, (_, at) => `step ${at + 1}${of} loss ${2 - at / 1000}\n`).join('');
const traceback = (label = '') =>
  ['Traceback (most recent call last):', '  File "/work/a.py", line 9, in <module>', '    main()', 'KeyError: 3']
    .map((line) => `${label}${line}\n`)
    .join('');

async function watched(printed, script = `exec ${RUN} > train.log`) {
  const launcher = `require('node:child_process').spawn(process.execPath, ['../job.cjs'], { stdio: ['ignore', require('node:fs').openSync('train.log', 'a')] }); setInterval(() => {}, 1000);`;
  const root = tempFolder({ printed, 'job.cjs': JOB, torchrun: launcher, pids: '', 'logs/train.log': '' });
  const logdir = join(root, 'logs');
  const group = spawn('/bin/sh', ['-c', script], { cwd: logdir, stdio: 'ignore', detached: true });
  onTestFinished(() => void (processAt(group.pid) && process.kill(-group.pid, 'SIGKILL')));
  const pids = () => readFileSync(join(root, 'pids'), 'utf8').split(' ').filter(Boolean).map(Number);
  await expect
    .poll(() => pids().length > 0 && readFileSync(join(logdir, 'train.log'), 'utf8'), WAIT)
    .toContain(printed);
  const engine = Engine.open({ logs: { logdirs: [logdir] } });
  let nowSec = Date.now() / 1000;
  const after = (sec) => {
    for (const endSec = nowSec + sec; nowSec < endSec; nowSec++) {
      engine.readAll(nowSec);
      engine.lookAtProcesses(nowSec);
    }
    const verdict = verdictAt(engine, nowSec);
    return [verdict.state, ...codesOf(verdict)];
  };
  const kill = async (pid = pids()[0]) => {
    process.kill(pid, 'SIGKILL');
    await expect.poll(() => processAt(pid), WAIT).toBeUndefined();
  };
  after(1);
  const adviceAfter = (sec) => verdictAt(engine, nowSec + sec).findings[0].action;
  return { after, adviceAfter, kill, pids, group };
}

describe.runIf(existsSync('/proc/self/fd'))('a process that goes', () => {
  test.each([
    ['its output', `exec ${RUN} > train.log`],
    ['tee, under a shell that stays', `${RUN} | tee train.log; sleep 600`],
  ])('with steps left, it has failed: %s', async (_, script) => {
    const job = await watched(steps(30), script);
    expect(job.after(10)).toEqual(['running']);
    await job.kill();
    expect(job.after(3)).toEqual(['running']);
    expect(job.after(5)).toEqual(['failed', 'crashed critical']);
  });

  test.each([
    ['no total', steps(30, ''), ['idle', 'ended info']],
    ['an early stop', `${steps(30)}Early stopping: no gain for 3 epochs\n`, ['idle', 'ended info']],
    ['the last step', steps(100), ['finished']],
  ])('after %s, it has not', async (_, printed, expected) => {
    const job = await watched(printed);
    await job.kill();
    expect(job.after(10)).toEqual(expected);
  });

  test('a stall says whether it has, also when no log names it', async () => {
    const timed = steps(30).replace(/\n/g, ' step_time 0.5\n');
    const job = await watched(timed, `${RUN} | tee train.log`);
    expect(job.adviceAfter(7200)).toBe(
      'Its processes are still there. See where they wait: trainwatch stacks <logdir>.',
    );
    await job.kill();
    expect(job.adviceAfter(7200)).toBe('See whether the job is still alive.');
  });

  test('a script that starts it again keeps it running', async () => {
    const job = await watched(steps(30), `${RUN} >> train.log; : > ../printed; ${RUN}`);
    await job.kill();
    await expect.poll(job.pids, WAIT).toHaveLength(2);
    expect(job.after(15)).toEqual(['running']);
  });

  test('a rank that fails is no death while its launcher may restart it', async () => {
    const job = await watched(
      steps(30) + traceback('[rank1]: '),
      `exec ${process.execPath} ../torchrun --max-restarts=3`,
    );
    await job.kill();
    expect(job.after(30)).toEqual(['running', 'crashed warning']);
    await job.kill(job.group.pid);
    expect(job.after(1)).toEqual(['failed', 'crashed critical']);
  });

  test("another program's traceback in the log is no death while the job's process lives", async () => {
    const job = await watched(steps(30) + traceback());
    expect(job.after(5)).toEqual(['running', 'crashed warning']);
    await job.kill();
    expect(job.after(1)).toEqual(['failed', 'crashed critical']);
  });
});
