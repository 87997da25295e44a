import { expect, test } from 'vitest';
import { classify } from '../../src/analysis/failure/classified.ts';
import { rootCauseOf } from '../../src/analysis/failure/root-cause.ts';
import { bar, dict, iteration, readLog, traceback, WIPE } from './console-support.ts';

const OUT_OF_MEMORY = 'torch.OutOfMemoryError: CUDA out of memory. Tried to allocate 2.00 GiB.';
const CHILD_FAILED = traceback('torch.distributed.elastic.multiprocessing.errors.ChildFailedError: ');
const CHAIN = 'During handling of the above exception, another exception occurred:';
const cancelled = (why = '') => `slurmstepd: error: *** JOB 7 ON n1 CANCELLED AT 2026-03-02T09:26:55 ${why}***`;
const behind = (prefix, lines) => lines.map((line) => prefix + line);
const interleaved = (a, b) => a.flatMap((line, at) => [line, b[at]]);
const outcomeOf = async (lines) => (await readLog(lines, { name: 'job.err' })).facts.outcome;

async function causeOf(lines) {
  const incidents = (await outcomeOf(lines)).incidents.map((incident) => classify(incident, 'job.err', undefined));
  return rootCauseOf(incidents, 0).cause.text;
}

test.each([
  [traceback('ValueError: bad batch'), /^ValueError: bad batch$/],
  [traceback('StopIteration'), /^StopIteration$/],
  [[...behind(' 3: [rank3]: ', traceback(OUT_OF_MEMORY)), ...CHILD_FAILED, cancelled()], /^torch.OutOfMemoryError/],
  [[...traceback('KeyError: 1'), CHAIN, ...traceback('ValueError: 2')], /^ValueError: 2$/],
  [interleaved(behind('n1: ', traceback('RuntimeError: NCCL error')), behind('n2: ', traceback('OSError: x'))), /^OS/],
  [[bar(3) + traceback('OSError: full').join('\n')], /^OSError: full$/],
  [['E0302 api.py:869] failed (exitcode: -9) local_rank: 2 (pid: 12) of binary: python', ...CHILD_FAILED], /SIGKILL/],
  [['slurmstepd: error: Detected 1 oom_kill event in StepId=7.0. Some of the step tasks'], /oom_kill .*=7\.0$/],
  [['[rank1]:[E ProcessGroupNCCL.cpp:563] [Rank 1] Watchdog caught collective operation timeout: W'], /^Watchdog/],
  [['/var/spool/job: line 9:  4242 Segmentation fault      (core dumped) python train.py'], /^Segmentation fault$/],
  [[cancelled(), ...traceback('RuntimeError: DataLoader worker is killed')], /^JOB 7 ON n1 CANCELLED/],
  [[cancelled('DUE TO PREEMPTION '), '[after training is done] datetime'], /DUE TO PREEMPTION$/],
  [[cancelled('DUE TO NODE FAILURE, SEE SLURMCTLD LOG FOR DETAILS ')], /NODE FAILURE/],
  // tqdm draws its bar once more as Python exits.
  [[bar(0) + WIPE + dict(5) + bar(5), ...traceback('OSError: x'), bar(6)], /^OSError/],
])('failure %#', async (lines, cause) => {
  expect(await causeOf(lines)).toMatch(cause);
});

test.each([
  ['ignored', ['Exception ignored in: <function f>', ...traceback('OSError: x'), CHAIN, ...traceback('KeyError: 1')]],
  ["the logging module's", ['--- Logging error ---', ...traceback('OSError: x')]],
  ["a thread's", ['Exception in thread Thread-1:', ...traceback('OSError: x')]],
  ['a warning', ['WARNING - upload failed', ...traceback('OSError: x')]],
  ["behind a logger's prefix", behind('W0302 11:02:31 convert_frame.py:1] ', traceback('OSError: x'))],
  ['caught', ['caught CUDA out of memory, halving the batch']],
  ['followed by a step', [iteration(1), ...traceback('OSError: x'), iteration(2)]],
  ['followed by a moving bar', [...traceback('OSError: x'), bar(1), bar(2), bar(3)]],
  ["followed by any script's steps", [...traceback('OSError: x'), 'step 1 loss 0.5', 'step 2 loss 0.4']],
])('an error that is %s is no failure', async (_, lines) => {
  expect(await outcomeOf(lines)).toBeUndefined();
});

test.each([
  [["{'train_runtime': 7.1, 'train_loss': 1.8, 'epoch': 2.4}", 'Segmentation fault']],
  [['[after training is done] datetime: 2026', iteration(100)]],
  [['x - INFO - Trainer is initialized with total steps 10', 'x - root - INFO - Training completed']],
])('finished: %j', async (lines) => {
  expect(await outcomeOf(lines)).toMatchObject({ state: 'finished' });
});

test.each(['Epoch 2: early stopping', 'Best score: 0.500. Signaling Trainer to stop.'])(
  '"%s" ends the job, unless training goes on',
  async (stop) => {
    const lines = ['step 1/9 loss 0.9', 'step 2/9 loss 0.8', stop];
    expect(await outcomeOf(lines)).toEqual({ state: 'finished' });
    expect(await outcomeOf([...lines, 'step 3/9 loss 0.7'])).toBeUndefined();
  },
);
