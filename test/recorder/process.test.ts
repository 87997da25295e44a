// The built package, with its thread and its writer, in jobs of their own.
import { spawnSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { machineCores } from '../../src/recorder/profiler/phase-usage.ts';
import { projectWith, startJob, statsOf } from './recording.ts';
import { readTrace } from './trace-reading.ts';

const BLOCK_FOR_GOOD = 'Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0)';
const EXIT_5_NEXT_TURN = 'setImmediate(() => setImmediate(process.exit, 5))';

test('a job that never yields shows its open span and phase, which survive SIGKILL', async () => {
  const job = startJob(`
    for (let step = 1; step <= 20000; step++) recorder.span('step', () => 0, { step });
    recorder.phase('saving', () => {
      globalThis.held = Buffer.alloc(200e6, 1);
      recorder.span('save', () => ${BLOCK_FOR_GOOD});
    });`);
  await job.traceHas(/"name":"save"[\s\S]*cpu_percent/);
  job.child.kill('SIGKILL');
  expect(await job.ending).toMatchObject({ signal: 'SIGKILL', stderr: '' });
  const { spans, phases, problems } = statsOf(job.logdir);
  expect(spans).toMatchObject({ step: { count: 20000, open: 0 }, save: { count: 0, open: 1 } });
  expect(phases[0].memory_bytes.max).toBeGreaterThan(200e6);
  expect(problems).toEqual([]);
});

test.each([
  ['', 0, { exit_code: 0 }],
  ['process.exitCode = 4;', 4, { exit_code: 4 }],
  ["recorder.span('a', () => process.exit(3));", 3, { exit_code: 3 }],
  ["setTimeout(() => { throw new RangeError('diverged'); });", 1, { error: 'RangeError: diverged' }],
  ["recorder.span('a', async () => { throw new Error('unhandled'); });", 1, { error: 'Error: unhandled' }],
  [`process.on('uncaughtException', () => ${EXIT_5_NEXT_TURN}); setTimeout(() => x);`, 5, { exit_code: 5 }],
])('the ending of %j is recorded and left as it is', async (code, exitCode, args) => {
  const { ending, logdir } = startJob(code);
  const { code: actual, stderr } = await ending;
  expect(actual).toBe(exitCode);
  expect(stderr).not.toMatch(/^trainwatch:/m);
  expect(readTrace(logdir).at(-1)).toMatchObject({ name: 'trainwatch_end', args });
});

test('SIGTERM still kills a job that blocks its event loop', async () => {
  const job = startJob(`recorder.span('save', () => ${BLOCK_FOR_GOOD});`);
  await job.traceHas('save');
  job.child.kill('SIGTERM');
  expect(await job.ending).toMatchObject({ signal: 'SIGTERM' });
});

test('a folder that cannot be made gives one warning, and the job goes on', async () => {
  const { ending } = startJob("console.log(recorder.span('a', () => 7));", { files: { logs: '' } });
  const stderr = expect.stringMatching(/^trainwatch: cannot write to .*logs.a: ENOTDIR.*\n$/);
  expect(await ending).toEqual({ code: 0, signal: null, stdout: '7\n', stderr });
});

test("recorders get a file each, with the launcher's rank, and the job's preloads run only in the job", async () => {
  const env = { RANK: '3', WORLD_SIZE: '4', NODE_OPTIONS: '--require ./preload.cjs' };
  const files = { 'preload.cjs': "require('fs').writeFileSync('preloaded.' + Math.random(), '');" };
  const { ending, logdir, cwd } = startJob("startRecorder('logs/a', { rank: 0 });", { env, files });
  await ending;
  const headers = readTrace(logdir).filter(({ name }) => name === 'trainwatch');
  expect(headers.map(({ args }) => [args.rank, args.world_size]).sort()).toEqual([
    [0, 4],
    [3, 4],
  ]);
  expect(readdirSync(cwd).filter((name) => name.startsWith('preloaded'))).toHaveLength(1);
});

test.each([
  { OMPI_COMM_WORLD_RANK: '3', OMPI_COMM_WORLD_SIZE: '4' },
  { PMI_RANK: '3', PMI_SIZE: '4' },
])("in a batch script, the rank is mpirun's and not Slurm's: %j", async (env) => {
  const { ending, logdir } = startJob('', { env: { SLURM_PROCID: '0', SLURM_STEP_NUM_TASKS: '1', ...env } });
  await ending;
  expect(readTrace(logdir)[0].args).toMatchObject({ rank: 3, world_size: 4 });
});

test("phases of one name are numbered, and each has the CPU time that the job's process spent in it", async () => {
  const { ending, logdir } = startJob(`
    const spin = (us) => { const before = process.cpuUsage(); while (process.cpuUsage(before).user < us); };
    recorder.phase('work', () => spin(2e5));
    await recorder.phase('work', async () => spin(1e5));`);
  await ending;
  const ends = readTrace(logdir).filter(({ args }) => args?.tag === 'work' && !args.open);
  expect(ends.map(({ args }) => args.index)).toEqual([0, 1]);
  // A busy machine makes a phase longer and its share of the CPU smaller, but their product stays.
  const cpuSec = ({ cpu_percent, duration_sec }) => (cpu_percent.mean / 100) * machineCores() * duration_sec;
  const [first, second] = statsOf(logdir).phases.map(cpuSec);
  expect(first).toBeGreaterThan(0.19);
  expect(second).toBeGreaterThan(0.09);
});

test('CommonJS can require it', () => {
  const cwd = projectWith({ 'job.cjs': "require('trainwatch/recorder').startRecorder('a').scalars(1, { loss: 2 });" });
  expect(spawnSync(process.execPath, ['job.cjs'], { cwd }).status).toBe(0);
  expect(statsOf(join(cwd, 'a')).metrics.loss.last).toBe(2);
});
