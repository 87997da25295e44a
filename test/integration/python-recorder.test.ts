// The Python recorder, on the oldest Python it supports and with nothing installed beside it.
import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { trainwatch } from '../support/cli.ts';
import { ROOT, tempFolder } from '../support/folders.ts';
import { oldestPython } from '../support/python.ts';
import { checkOf, spanCounts, startProcess, statsOf, succeed, tracesIn, underRun } from '../support/recording.ts';

const LONG_WAIT = { timeout: 60_000 };

function record(script, { logdir = tempFolder(), env = {} } = {}) {
  const command = [oldestPython(), '-u', '-c', `import os, sys, time, trainwatch\n${script}`];
  return { logdir, ...startProcess(underRun(logdir, command), { env }) };
}

const STEPS = (count) => `
for step in range(${count}):
    with trainwatch.span("step", step), trainwatch.span("inner"):
        trainwatch.log(step, loss=1 / (step + 1))
    if step % 500 == 0:
        time.sleep(0.005)
print("done")`;

test("the wheel installs offline, and the manual's examples run with it, without trainwatch run", async () => {
  const cwd = tempFolder();
  const wheel = trainwatch(['wheel']).stdout.trim();
  await succeed([oldestPython(), '-m', 'pip', 'install', '--no-index', '--target', 'site', wheel], { cwd });
  const manual = readFileSync(join(ROOT, 'docs/recording.md'), 'utf8');
  const examples = [...manual.matchAll(/```python\n(.*?)```/gs)].map(([, code]) => code);
  expect(examples).toHaveLength(2);
  for (const example of examples) {
    expect(await succeed([oldestPython(), '-c', example], { cwd, env: { PYTHONPATH: 'site' } })).toMatchObject({
      stderr: '',
    });
  }
  expect(spanCounts(join(cwd, 'runs/a'))).toEqual({
    train_step: 100,
    'train_step/tokenize': 100,
    'train_step/fit': 100,
  });
  expect(checkOf(join(cwd, 'runs/a'))).toMatchObject({ state: 'finished', step: 100, total_steps: 100 });
  const { phases } = statsOf(join(cwd, 'runs/b')).runs[0];
  expect(phases.map(({ tag }) => tag)).toEqual(['preprocessing', 'training']);
  expect(phases[0].memory_bytes.max).toBeGreaterThan(1e6);
});

test("the job's own sitecustomize still runs, and is the one it sees", async () => {
  const site = tempFolder({ 'sitecustomize.py': 'MARK = 1\nprint("mine")' });
  const { ended } = record('import sitecustomize; print(sitecustomize.MARK)', { env: { PYTHONPATH: site } });
  expect(await ended).toMatchObject({ status: 0, stdout: 'mine\n1\n', stderr: '' });
});

test('an open span and an open phase are on disk while the job hangs, and survive a kill', async () => {
  const script = `
with trainwatch.phase("preprocessing", interval=0.05), trainwatch.span("hung"):
    time.sleep(600)`;
  const { logdir, signalGroup, ended } = record(script);
  const run = () => (tracesIn(logdir).length > 0 ? statsOf(logdir).runs[0] : undefined);
  await expect.poll(() => run()?.phases[0]?.duration_sec, LONG_WAIT).toBeGreaterThan(1);
  signalGroup('SIGKILL');
  await ended;
  expect(run()).toMatchObject({ phases: [{ open: true }], spans: [{ open: 1 }, { open: 1, count: 0 }] });
  expect(statsOf(logdir).problems).toEqual([]);
});

test('a span in which the job hangs holding the interpreter is on disk too', async () => {
  const { logdir } = record(`
with trainwatch.span("first"):
    time.sleep(0.5)
with trainwatch.span("hung"):
    __import__("ctypes").PyDLL(None).sleep(600)`);
  await expect.poll(() => tracesIn(logdir).length > 0 && spanCounts(logdir), LONG_WAIT).toEqual({ first: 1, hung: 0 });
});

test('spans that overlap, as those of coroutines do, each keep their own start and end', async () => {
  const { logdir, ended } = record(`
first, second = trainwatch.span("first"), trainwatch.span("second", 7)
first.__enter__(), second.__enter__()
first.__exit__(None, None, None), second.__exit__(None, None, None)`);
  expect(await ended).toMatchObject({ status: 0, stderr: '' });
  expect(spanCounts(logdir)).toMatchObject({ first: 1, second: 1 });
  const starts = readFileSync(tracesIn(logdir)[0], 'utf8').match(/.*"second".*/g);
  expect(starts).toEqual([expect.stringContaining('"step":7'), starts[0]]);
});

test('a full file is folded, and counts and totals stay exact', async () => {
  const { logdir, ended } = record(STEPS(20_000), { env: { TRAINWATCH_TRACE_BYTES: '400000' } });
  expect(await ended).toMatchObject({ status: 0, stderr: '' });
  const [{ spans, metrics }] = statsOf(logdir).runs;
  expect(spanCounts(logdir)).toEqual({ step: 20_000, 'step/inner': 20_000 });
  expect(spans[1].total_sec).toBeCloseTo(20_000 * spans[1].duration_sec.mean);
  expect(spans[1].duration_sec.t99).toBeNull();
  expect(metrics[0]).toMatchObject({ first_step: 0, last_step: 19_999 });
  expect(statSync(tracesIn(logdir)[0]).size).toBeLessThan(800_000);
});

test("in a batch script, the rank is mpirun's and not Slurm's", async () => {
  const env = { SLURM_PROCID: '0', OMPI_COMM_WORLD_RANK: '3', OMPI_COMM_WORLD_SIZE: '4' };
  const { logdir, ended } = record(STEPS(1), { env });
  await ended;
  expect(readFileSync(tracesIn(logdir)[0], 'utf8')).toContain('"rank":3,"world_size":4');
});

test("`sys.exit` in a second thread is not the job's exit code", async () => {
  const logdir = tempFolder();
  const script = `
import sys, threading, trainwatch
trainwatch.log(1, loss=1.0)
threading.Thread(target=sys.exit, args=[3]).start()`;
  const env = { PYTHONPATH: join(ROOT, 'src/recorder/python'), PYTHONDONTWRITEBYTECODE: '1' };
  await succeed([oldestPython(), '-S', '-c', script], { env: { ...env, TRAINWATCH_LOGDIR: logdir } });
  expect(checkOf(logdir).state).toBe('finished');
});

const FULL_DISK = 'import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (5000, 5000))';
const HUNG_FOLDER = 'os.makedirs = lambda *args, **named: time.sleep(600)';
const OUR_BUG = 'trainwatch._spans.Spans.begin = None';

test.each([
  ['a full disk', FULL_DISK, 5000],
  ['a hung folder', HUNG_FOLDER, 60_000],
  ['a bug of ours', OUR_BUG, 100],
])('%s gives one warning, and the job goes on', async (_, fault, steps) => {
  const { status, stdout, stderr } = await record(fault + STEPS(steps)).ended;
  expect([status, stdout, stderr]).toEqual([0, 'done\n', expect.stringMatching(/^trainwatch: .* goes on\.\n$/)]);
});

test('a folder that cannot be made gives one warning', async () => {
  const { status, stderr } = await record(STEPS(10), { logdir: join(tempFolder({ file: '' }), 'file/logs') }).ended;
  expect([status, stderr]).toEqual([0, expect.stringMatching(/^trainwatch: cannot write to .*\n$/)]);
});

test('what a slow folder could not take is counted', async () => {
  const slow = 'import threading\nfree, make = threading.Event(), os.makedirs\n';
  const block = 'os.makedirs = lambda *args, **named: free.wait() and make(*args, **named)';
  const drain = 'free.set()\nwhile trainwatch._session.current.queue: time.sleep(0.01)';
  const { logdir, ended } = record(`${slow}${block}${STEPS(60_000)}\n${drain}`);
  await ended;
  const { runs, problems } = statsOf(logdir);
  const kept = 2 * (runs[0].spans[1].count + runs[0].spans[2].count) + runs[0].metrics[0].count;
  expect(kept + Number(problems[0].message.match(/dropped (\d+) events/)[1])).toBe(5 * 60_000);
});

test("a fork leaves its parent's trace alone", async () => {
  const { logdir, ended } = record(`
with trainwatch.span("parent"):
    if os.fork() == 0:
        sys.exit(3)
    os.wait()`);
  expect(await ended).toMatchObject({ status: 0, stderr: '' });
  expect(spanCounts(logdir)).toEqual({ parent: 1 });
  expect(checkOf(logdir).state).toBe('finished');
});
