import { mkdirSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { mergeStacks } from '../../src/analysis/stacks/merge.ts';
import { stackWords } from '../../src/wording/stacks.ts';
import { trainwatch } from '../support/cli.ts';
import { tempFolder } from '../support/folders.ts';
import { Trace } from '../support/traces.ts';
import { verdictOf } from '../support/verdicts.ts';

const STUCK = [{ file: '/work/train.py', line: 88, function: 'refresh_cache' }];
const WAITING = [
  { file: '/env/site-packages/torch/distributed/distributed_c10d.py', line: 9, function: 'all_reduce' },
  { file: '/work/train.py', line: 40, function: 'main' },
];
const GIL_DUMP = [
  'Timeout (0:00:30)!',
  'Thread 0x01 (most recent call first):',
  '  File "/work/loader.py", line 3 in fetch',
  '',
  'Thread 0x02 (most recent call first):',
  '  File "/work/train.py", line 88 in refresh_cache',
  '',
].join('\n');

const stack = (frames) => ({ ph: 'i', name: 'trainwatch_stack', args: { frames, there_sec: 5 } });

/** A job whose ranks stopped `quietSec` ago. `ending` adds to each rank's trace. */
function job(quietSec, ending, ranks = 3) {
  const logdir = tempFolder();
  for (let rank = 0; rank < ranks; rank++) {
    const trace = new Trace(Date.now() / 1000 - quietSec - 10, { rank, world_size: ranks, host: 'n1' }, 100 + rank);
    trace.begin('training_loop');
    for (let step = 1; step <= 100; step++) trace.step(step, { model_backward: 0.1 }, { loss: 1 / step });
    ending(trace, rank);
    const path = join(logdir, `rank${rank}.1.n1.${100 + rank}.trace.json`);
    writeFileSync(path, String(trace));
    utimesSync(path, trace.nowSec, trace.nowSec);
  }
  return logdir;
}

const hung = (trace, rank) => trace.wait(5).event(stack(rank === 1 ? STUCK : WAITING));
const onlyWaiters = (trace, rank) => rank === 1 || hung(trace, rank);
const stacksOf = (logdir) => JSON.parse(trainwatch(['stacks', '--json', logdir]).stdout).stacks;
const stalledOf = (logdir) =>
  JSON.parse(trainwatch(['check', '--json', logdir]).stdout).findings.find(({ code }) => code === 'stalled');

test('the odd rank stands out among a thousand', () => {
  const stacks = Array.from({ length: 1000 }, (_, rank) => ({
    rank,
    sinceSec: 0,
    frames: rank === 517 ? STUCK : WAITING,
  }));
  expect(stackWords(mergeStacks(stacks), 40)).toEqual([
    'rank 517 has been at train.py:88 in refresh_cache for 40 s',
    '999 ranks wait for it in all_reduce',
  ]);
});

test('nobody is blamed when two ranks are stuck, or when another has no stack', () => {
  const stacks = [WAITING, STUCK, STUCK].map((frames, rank) => ({ rank, frames }));
  expect(mergeStacks(stacks).culprit).toBeUndefined();
  expect(mergeStacks(stacks.slice(0, 2), stacks).culprit).toBeUndefined();
});

test('`stacks` and `stalled` name the rank and the line', () => {
  const logdir = job(600, hung);
  expect(stacksOf(logdir)).toEqual([
    { ranks: [1], age_sec: expect.closeTo(600, -2), frames: STUCK },
    { ranks: [0, 2], age_sec: expect.closeTo(600, -2), frames: WAITING },
  ]);
  expect(stalledOf(logdir)).toMatchObject({ rank: 1, host: 'n1', location: STUCK[0] });
});

test('a stack recorded a moment ago does not hide a stall', () => {
  expect(stalledOf(job(600, (trace, rank) => hung(trace.wait(590), rank)))).toMatchObject({ rank: 1 });
});

test('the screen says where a quiet job is, long before it is a stall', () => {
  const { stdout } = trainwatch([job(6, hung), '--once', '--width', '170', '--height', '50']);
  expect(stdout).toContain('quiet, at train.py:88');
  expect(stdout).toContain('2 ranks wait for it in all_reduce');
});

test('a withdrawn, outdated or malformed stack is not shown', () => {
  expect(stacksOf(job(600, (trace, rank) => hung(trace, rank).span('data_loading', 1)))).toEqual([]);
  expect(stacksOf(job(600, (trace, rank) => hung(trace, rank).event(stack([]))))).toEqual([]);
  expect(stacksOf(job(600, (trace) => trace.event(stack([null, 3, { file: 4 }]))))).toEqual([]);
});

test("faulthandler's dump counts only for the rank's newest process", () => {
  const logdir = job(600, onlyWaiters);
  writeFileSync(join(logdir, 'rank1.0.n1.55.stacks.txt'), GIL_DUMP);
  expect(stalledOf(logdir)).toMatchObject({ rank: 1, location: null });
  writeFileSync(join(logdir, 'rank1.1.n1.101.stacks.txt'), GIL_DUMP);
  expect(stalledOf(logdir)).toMatchObject({ rank: 1, location: STUCK[0] });
  writeFileSync(join(logdir, 'rank1.1.n1.101.stacks.txt'), 'Resumed\n');
  expect(stalledOf(logdir)).toMatchObject({ rank: 1, location: null });
});

test("without stacks, the py-spy command has the odd rank's pid", () => {
  const logdir = job(3000, (trace, rank) => trace.begin(rank === 1 ? 'data_loading' : 'model_backward'));
  expect(JSON.stringify(stalledOf(logdir))).toContain('py-spy dump -p 101, on n1');
  expect(trainwatch(['stacks', logdir]).stderr).toContain('py-spy dump -p 101, on n1');
});

test('a folder named `stacks` is still watched, and the command still takes a log directory', () => {
  const cwd = tempFolder();
  mkdirSync(join(cwd, 'stacks'));
  writeFileSync(join(cwd, 'stacks/metrics.jsonl'), '{"step": 7, "loss": 0.5}\n');
  expect(trainwatch(['stacks', '--once', '--width', '100'], { cwd }).stdout).toContain('step 7');
  expect(trainwatch(['stacks', job(600, hung)], { cwd }).stdout).toContain('> /work/train.py:88 in refresh_cache');
});

describe('a job that is stopped from outside', () => {
  const crashedOf = (logdir) =>
    JSON.parse(trainwatch(['check', '--json', logdir]).stdout).findings.find(({ code }) => code === 'crashed');
  const interrupted = (trace, frames = WAITING) =>
    trace.event({ ph: 'i', name: 'trainwatch_end', args: { error: 'KeyboardInterrupt', frames } });

  test.each([
    [200, 'hung at train.py:88 in refresh_cache for 3m 25s'],
    [10, 'stood still at train.py:88 in refresh_cache for 15 s'],
  ])('%s s after its stacks leads with the rank that was stuck', (sec, words) => {
    const logdir = job(600, (trace, rank) => interrupted(hung(trace, rank).wait(sec)));
    const message = `rank 1 had ${words} at step 100, and the job was then stopped: KeyboardInterrupt`;
    expect(crashedOf(logdir)).toMatchObject({
      severity: 'critical',
      cause: 'signal',
      rank: 1,
      location: STUCK[0],
      message: expect.stringContaining(`${message}. See the whole stacks: trainwatch stacks <logdir>.`),
    });
    expect(trainwatch(['timeline', logdir]).stdout).toContain(message);
  });

  test('had hung also if its ranks were killed, and only its launcher left an exit code', () => {
    const logdir = job(600, hung);
    const end = new Trace(Date.now() / 1000 - 400, { host: 'n1' }, 99);
    end.event({ ph: 'i', name: 'trainwatch_end', args: { exit_code: 1 } });
    writeFileSync(join(logdir, 'end.1.n1.99.trace.json'), String(end));
    expect(crashedOf(logdir)).toMatchObject({
      rank: 1,
      location: STUCK[0],
      message: expect.stringMatching(/^rank 1 had hung at train.py:88 in refresh_cache for 3m /),
    });
    expect(trainwatch([logdir, '--once', '--width', '120', '--height', '50']).stdout).toMatch(
      /○ training_loop +3m 30s/,
    );
    expect(trainwatch(['stacks', logdir]).stdout).toContain('rank 1 on n1 for 3m 20s');
  });

  test('had not hung if the others waited for a rank at work', () => {
    const logdir = job(600, (trace, rank) => interrupted((rank === 1 ? trace : hung(trace, rank)).wait(200)));
    expect(crashedOf(logdir).message).toMatch(/^the job failed: KeyboardInterrupt/);
  });

  test('is told to resume only if it saved a checkpoint', () => {
    expect(crashedOf(job(600, (trace) => interrupted(trace))).action).toContain('No checkpoint was recorded');
    const saved = job(600, (trace) => interrupted(trace.span('checkpoint_save_sync', 1)));
    expect(crashedOf(saved).action).toContain('Resume from the last checkpoint.');
  });

  test("has none of the recorder's frames in its traceback", async () => {
    const hook = { file: '/lib/trainwatch/_auto/patching.py', line: 100, function: 'call' };
    const { findings } = await verdictOf(job(600, (trace) => interrupted(trace, [hook, ...STUCK]), 1));
    expect(findings[0].details.slice(1)).toEqual(['  /work/train.py:88 in refresh_cache', 'KeyboardInterrupt']);
  });
});
