import { describe, expect, test } from 'vitest';
import { SIGNATURES, signatureOf } from '../../src/conventions/failures.ts';
import { MESSAGE_PREFILTER } from '../../src/formats/console/incidents/reader.ts';
import { tempFolder } from '../support/folders.ts';
import { expectSameWhereverSplit } from '../support/format-properties.ts';
import { attach } from '../support/logs.ts';
import { verdictNow } from '../support/verdicts.ts';

const LIBRARY = '/opt/conda/lib/python3.12/site-packages/torch/nn/module.py';
const LOST_PEER = 'RuntimeError: [pair.cc:547] Connection closed by peer [10.0.0.1]:1729';
const steps = (to, total = 100) =>
  Array.from({ length: to }, (_, at) => `step ${at + 1}/${total} loss ${2 - at / 1000}`);
const frame = (file, line, name) => [`  File "${file}", line ${line}, in ${name}`, '    code()'];
const traceback = (error, name = 'load_batch') => [
  'Traceback (most recent call last):',
  ...frame('/work/train.py', 90, '<module>'),
  ...frame('/work/train.py', 31, name),
  ...frame(LIBRARY, 1500, '_call_impl'),
  error,
];
const of = (rank, lines) => lines.map((line) => `[rank${rank}]: ${line}`);
const timeOut = (rank) =>
  `[rank${rank}]:[E302 ProcessGroupNCCL.cpp:616] [Rank ${rank}] Watchdog caught collective operation timeout: WorkNCCL(SeqNum=20, OpType=ALLREDUCE, Timeout(ms)=600000) ran for 600001 milliseconds`;
const summary = (rank, code) => [
  'Root Cause (first observed failure):',
  '[0]:',
  '  time      : 2026-03-02_09:26:55',
  '  host      : n2',
  `  rank      : ${rank} (local_rank: ${rank % 8})`,
  `  exitcode  : ${code} (pid: 77)`,
];

async function verdictOn(files, afterSec = 0) {
  const texts = Object.entries(Array.isArray(files) ? { 'train.log': files } : files);
  const watched = await attach(
    tempFolder(
      Object.fromEntries(texts.map(([name, lines]) => [name, Array.isArray(lines) ? `${lines.join('\n')}\n` : lines])),
    ),
  );
  const { state, findings } = verdictNow(afterSec > 0 ? await watched.poll(afterSec) : watched);
  return { state, crashed: findings.find(({ code }) => code === 'crashed') };
}

test.each(SIGNATURES)('the sample of "$name" has that signature', (row) => {
  expect(signatureOf(row.sample)).toBe(row);
  expect(!row.alone || MESSAGE_PREFILTER.test(row.sample)).toBe(true);
});

describe('the culprit', () => {
  test('is the rank with an error of its own, wherever it stands among those that lost it', async () => {
    const lines = [...steps(9), ...of(0, traceback(LOST_PEER)), ...of(9, traceback('KeyError: 3')), ...summary(9, 1)];
    expect(await verdictOn(lines)).toMatchObject({
      state: 'failed',
      crashed: {
        severity: 'critical',
        cause: 'exception',
        rank: 9,
        host: 'n2',
        location: { file: '/work/train.py', line: 31, function: 'load_batch' },
        loggedAt: { file: 'train.log', line: 18 },
        evidence:
          'rank 9 on n2 failed: KeyError: 3, at step 9 of 100 in train.py:31 (load_batch); 1 other rank then lost contact',
        details: expect.arrayContaining(['Fallout:', `  rank 0: ${LOST_PEER}`]),
      },
    });
    await expectSameWhereverSplit('train.log', lines.join('\n'), { numRuns: 10 });
  });

  test('is the first to fail among 5,000 ranks whose tracebacks are interleaved', async () => {
    const ranks = [3777, ...Array.from({ length: 5000 }, (_, rank) => rank).filter((rank) => rank !== 3777)];
    const own = ranks.map((rank) =>
      of(rank, traceback(rank === 3777 || rank % 2 ? `KeyError: 'x${rank}'` : LOST_PEER)),
    );
    const lines = own[0].flatMap((_, at) => own.map((each) => each[at]));
    expect((await verdictOn([...steps(9), ...lines])).crashed).toMatchObject({ rank: 3777, location: { line: 31 } });
  });

  test('is the one that was killed, which printed nothing', async () => {
    const { crashed } = await verdictOn([...steps(9), ...of(0, traceback(LOST_PEER)), ...summary(1, -9)]);
    expect(crashed).toMatchObject({ rank: 1, cause: 'signal', location: undefined });
  });

  test('of a time-out is the rank that said nothing, not the one that torchrun blames', async () => {
    const { crashed } = await verdictOn([...steps(9), ...[0, 1, 3].map(timeOut), ...summary(0, -6)]);
    expect(crashed).toMatchObject({ rank: 2, cause: 'collective_timeout' });
  });

  test('of a time-out is the rank whose count of collectives is behind', async () => {
    const counters = (rank, work) =>
      `[PG ID 0 PG GUID 0 Rank ${rank}] Received a dump signal. Last enqueued NCCL work: ${work}, last completed NCCL work: 19.`;
    const { crashed } = await verdictOn([...steps(9), timeOut(0), counters(1, 21), counters(2, 19), counters(5, 20)]);
    expect(crashed).toMatchObject({ rank: 2, evidence: expect.stringContaining('rank 2 never joined ALLREDUCE') });
  });

  test.each([[[0]], [[1]], [[0, 3]]])('is unknown when only the ranks %j time out', async (ranks) => {
    expect((await verdictOn([...steps(9), ...ranks.map(timeOut)])).crashed).toMatchObject({ rank: undefined });
  });

  test("is found among the folders of torchrun's --log-dir, in the last attempt", async () => {
    const error = {
      message: {
        message: 'KeyError: 3',
        extraInfo: { py_callstack: traceback('KeyError: 3').join('\n'), timestamp: '1798199390' },
      },
    };
    const { crashed } = await verdictOn({
      'none_a/attempt_0/0/stderr.log': traceback('OSError: old'),
      'none_a/attempt_1/0/stderr.log': traceback(LOST_PEER),
      'none_a/attempt_1/1/error.json': JSON.stringify(error),
    });
    expect(crashed).toMatchObject({ rank: 1, location: { line: 31 }, evidence: expect.stringContaining('KeyError') });
  });
});

const FULL = 'OSError: [Errno 28] No space left on device';
const BOX = [
  '╭─── Traceback (most recent call last) ───╮',
  '│ /work/tra │',
  '│ in.py:31 in main │',
  '│ ❱ 31 │ save() │',
  '╰───╯',
  FULL,
];
const CHAIN = 'During handling of the above exception, another exception occurred:';

test.each([
  ['with no metric at all', { 'slurm-1.out': traceback(FULL) }],
  ['on a last line with no newline', { 'train.log': [...steps(9), ...traceback(FULL)].join('\n') }],
  ['that starts mid-line', [...steps(9), `saving...${traceback(FULL).join('\n')}`]],
  ['long after a warning', ['WARNING: could not load x', ...steps(9), ...traceback(FULL)]],
  ['in a log of its own beside the metrics', { 'job.out': steps(9), 'job.err': traceback(FULL) }],
  ['in a box', [...steps(9), ...BOX]],
  ['that is first in a chain', [...steps(9), ...traceback(FULL), CHAIN, ...traceback('ValueError: closed file')]],
  ['in the final save', [...steps(100), 'Training complete', ...traceback(FULL)]],
  [
    "in a loader worker's",
    [
      ...steps(9),
      ...traceback('OSError: Caught OSError in DataLoader worker process 0.'),
      `Original ${traceback(FULL).join('\n')}`,
    ],
  ],
  [
    'after an earlier attempt that died of something else',
    [...traceback('MemoryError'), 'nohup: ignoring input', ...steps(3), ...traceback(FULL)],
  ],
])('a failure %s is seen', async (_, files) => {
  expect(await verdictOn(files)).toMatchObject({
    state: 'failed',
    crashed: { severity: 'critical', cause: 'disk_full', location: { line: 31 } },
  });
});

const oom = (wanted, free, allocated, unused) =>
  `torch.OutOfMemoryError: CUDA out of memory. Tried to allocate ${wanted} GiB. GPU 0 has a total capacity of 80.00 GiB of which ${free} GiB is free. Of the allocated memory ${allocated} GiB is allocated by PyTorch, and ${unused} GiB is reserved by PyTorch but unallocated.`;

test.each([
  [oom(2, 1, 77, 1), /batch size/],
  [oom(2, 1, 60, 18), /18 GiB is reserved but unused.*fragmented/],
  [oom(2, 1, 20, 1), /58 GiB of this GPU is held outside/],
  [oom(900, 1, 77, 1), /larger than the whole GPU/],
  [
    'torch.distributed.elastic.multiprocessing.api.SignalException: Process 4 got signal: 1',
    /^Its terminal was closed/,
  ],
])('the advice on %s', async (error, advice) => {
  expect((await verdictOn([...steps(9), ...traceback(error)])).crashed.action).toMatch(advice);
});

describe('no false death', () => {
  const finalizer = [
    'Traceback (most recent call last):',
    ...frame('/env/lib/python3.12/multiprocessing/util.py', 300, '_run_finalizers'),
    "OSError: [Errno 16] Device or resource busy: '.nfs0001'",
  ];
  const caught = ['Traceback (most recent call last):', ...frame('/work/train.py', 31, 'upload'), 'TimeoutError: slow'];

  test.each([
    ['a finalizer', [...steps(9), ...finalizer], 'running'],
    ['an outlived traceback', [...steps(9).slice(0, 5), ...traceback('KeyError: 3'), ...steps(9).slice(5)], 'running'],
    ['an error at teardown', [...steps(100), ...traceback('RuntimeError: x', 'destroy_process_group')], 'finished'],
    ['a time-out after a clean end', [...steps(50), 'Training complete', timeOut(0)], 'finished'],
    [
      "an earlier attempt's crash",
      [...of(1, traceback('KeyError: 3')), ...summary(1, 1), ...Array(5).fill('loading data'), ...steps(9)],
      'running',
    ],
  ])('%s raises nothing', async (_, lines, state) => {
    expect(await verdictOn(lines)).toEqual({ state, crashed: undefined });
  });

  test('an error in a last evaluation is a warning', async () => {
    const lines = [...steps(100), ...traceback('KeyError: 3', 'evaluate')];
    expect(await verdictOn(lines)).toMatchObject({ state: 'finished', crashed: { severity: 'warning' } });
  });

  test('a traceback that may have been caught is a warning until the job has gone silent', async () => {
    const lines = [...steps(9), ...caught];
    expect(await verdictOn(lines)).toMatchObject({ state: 'running', crashed: { severity: 'warning' } });
    expect(await verdictOn(lines, 86_400)).toMatchObject({ state: 'failed', crashed: { severity: 'critical' } });
  });

  test.each([0, 86_400])("another program's log is only ever a warning, also after %i s", async (afterSec) => {
    const install = ['Traceback (most recent call last):', ...frame('setup.py', 1, '<module>'), 'ImportError: x'];
    const { crashed } = await verdictOn({ 'train.log': steps(9), 'install.log': install }, afterSec);
    expect(crashed).toMatchObject({ severity: 'warning', evidence: expect.stringContaining("another program's") });
  });

  test("steps that follow Slurm's cancellation do not undo it", async () => {
    const cancelled = 'slurmstepd: error: *** JOB 7 ON n1 CANCELLED AT 2026-03-02T09:26:55 ***';
    expect((await verdictOn([...steps(9).slice(0, 5), cancelled, ...steps(9).slice(5)])).crashed.cause).toBe(
      'cancelled',
    );
  });
});
