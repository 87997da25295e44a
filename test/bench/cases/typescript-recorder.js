// What the TypeScript recorder adds to a job, and how soon an open span is on disk.
import { execFileSync, spawn } from 'node:child_process';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { race } from '../race.js';

const PACKAGE = new URL('../../../dist/recorder.js', import.meta.url).href;
const STEPS = 10_000;

const real = (logdir) => `(await import('${PACKAGE}')).startRecorder(${JSON.stringify(logdir)})`;
const NONE = '{ span: (name, work) => work(), scalars() {} }';

/** Prints the seconds that its steps took. They are too few to fill the queue, so nothing is dropped. */
const job = (recorder) => `
  const recorder = ${recorder};
  const start = performance.now();
  for (let step = 1; step <= ${STEPS}; step++) {
    await recorder.span('step', async () => {
      for (const part of ['load', 'forward', 'zero', 'backward', 'update']) await recorder.span(part, async () => {});
    }, { step });
    recorder.scalars(step, { loss: 1 / step, rate: 0.001 });
  }
  console.log((performance.now() - start) / 1000);`;

const argsFor = (code) => ['--input-type=module', '--eval', code];

async function secondsUntilOnDisk(logdir) {
  const code = `const recorder = ${real(logdir)}; recorder.span('stuck', () => { for (;;); });`;
  const child = spawn(process.execPath, argsFor(code), { cwd: join(logdir, '..') });
  for (;;) {
    const name = existsSync(logdir) && readdirSync(logdir).find((each) => each.endsWith('.trace.json'));
    const startUs = name && /"stuck","ts":(\d+)/.exec(readFileSync(join(logdir, name), 'utf8'))?.[1];
    if (startUs) {
      child.kill('SIGKILL');
      return Date.now() / 1e3 - startUs / 1e6;
    }
    await sleep(5);
  }
}

export async function run(folder) {
  const seconds = (recorder) => () => Number(execFileSync(process.execPath, argsFor(job(recorder))));
  console.log(`  ${STEPS} empty steps, each of six async spans and two scalars`);
  await race({ without: seconds(NONE), with: seconds(real(join(folder, 'steps'))) });
  let round = 0;
  await race({
    'a first span, in which the job spins, reaches the disk': () => secondsUntilOnDisk(join(folder, `${round++}`)),
  });
}
