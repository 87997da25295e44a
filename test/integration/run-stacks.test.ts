// One run of a script of jobs on many stacks, since each start of PyTorch takes seconds.
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { trainwatch } from '../support/cli.ts';
import { ROOT, tempFolder } from '../support/folders.ts';
import { pythonWith } from '../support/python.ts';
import { checkOf, statsOf, succeed, underRun } from '../support/recording.ts';

/** Five steps, whose losses are 1 to 5. */
const RIGHT = { step: 5, loss: { count: 5, mean: 3, last: 5 }, gaps: [] };
/** The stand-in's last event never passes, and is never waited for. */
const RIGHT_ON_GPU = { ...RIGHT, loss: { count: 4, mean: 2.5, last: 4 } };
const NO_LOSS = { step: 5, loss: undefined, gaps: ['loss'] };
const REPLAYED = { step: 13, loss: { count: 13, last: 10 }, cuda_graph_replay: 10, model_backward: 3 };

/** Spans are counted by name, over all ranks. */
const EXPECTED = {
  // The first forward pass comes before the device is known.
  second_gpu: { ...RIGHT_ON_GPU, '(on the GPU)': 14 },
  fork_with_pinned_memory: RIGHT_ON_GPU,
  cuda_error_met_by_the_job: { exitCode: 1, step: 4, crash: expect.stringContaining('device-side assert') },
  cuda_error_met_by_us: {
    exitCode: 1,
    step: 5,
    crash: expect.stringContaining('cuDNN error'),
    gaps: ['GPU times and values'],
  },
  pluggable_allocator: { ...RIGHT_ON_GPU, gaps: ['GPU memory'] },
  unreadable_learning_rate: { ...RIGHT, rates: [], gaps: ['learning rate'] },
  fused_adam_resumed: { ...RIGHT, step: 505 },
  distributed_checkpoint_resumed: { ...RIGHT, step: 505 },
  cuda_graph: { ...REPLAYED, optimizer_update: 3, gaps: ['parts of a step', 'samples'] },
  cuda_graph_without_the_update: { ...REPLAYED, optimizer_update: 13, gaps: ['parts of a step'] },
  steps_in_native_code: { ...RIGHT, gaps: ['steps'] },
  a_pass_over_the_data: { step: 10, data_loading: 10, gaps: [] },
  apple_gpu: NO_LOSS,
  several_losses: NO_LOSS,
  backward_with_a_gradient: NO_LOSS,
  a_gradient_only_at_first: { ...RIGHT, loss: { count: 3, mean: 4 } },
  optimizer_in_backward: { ...RIGHT, rates: [0.25], gaps: ["optimizer's time"] },
  sharded_scaler: RIGHT,
  partial_dtensor: NO_LOSS,
  replicated_dtensor: { ...RIGHT, loss: { count: 5, mean: 12 } },
  pipeline: { ...RIGHT, shownLoss: 5, gaps: ['samples'] },
  deepspeed_resumed: { ...RIGHT, step: 105, rates: [1 / 16], optimizer_update: 5, model_backward: 10 },
  deepspeed_under_the_trainer: { ...RIGHT, loss: { count: 5, mean: 4 }, rates: [1 / 16] },
  other_libraries_only_imported: RIGHT,
  apex_scaling: RIGHT,
  megatron_schedule: { ...NO_LOSS, model_backward: 5 },
  lightning_1_9: { ...RIGHT, totalSteps: 5, model_forward: 13, validation_single_iteration: 3 },
};

function recordedIn(folder) {
  const { runs } = statsOf(folder);
  const { step, total_steps, loss, findings, not_recorded } = checkOf(folder);
  const metrics = runs.flatMap((run) => run.metrics);
  const found = {
    step,
    totalSteps: total_steps,
    shownLoss: loss,
    loss: metrics.find(({ tag }) => tag === 'train/loss'),
    rates: metrics.filter(({ tag }) => tag.startsWith('train/learning_rate')).map(({ last }) => last),
    crash: findings.find(({ code }) => code === 'crashed')?.message,
    gaps: not_recorded.map(({ what }) => what),
  };
  for (const { path, count } of runs.flatMap((run) => run.spans))
    found[path.at(-1)] = (found[path.at(-1)] ?? 0) + count;
  return found;
}

test('each stack gets the right numbers, or none and the reason, and no job is harmed', async () => {
  expect(process.env.TRAINWATCH_TEST_OLD_LIGHTNING, 'see docs/development.md').toBeDefined();
  const logdir = tempFolder();
  const python = pythonWith('torch', 'accelerate', 'transformers');
  const script = join(ROOT, 'test/fixtures/recorded/stacks.py');
  const { stdout, stderr } = await succeed(underRun(logdir, [python, script, tempFolder()]));
  const exitCodes = JSON.parse(stdout.trim().split('\n').at(-1)!);
  expect.soft(stderr).not.toMatch(/trainwatch:|HARM|trainwatch\/_/);
  expect(Object.keys(exitCodes)).toEqual(Object.keys(EXPECTED));

  for (const [name, expected] of Object.entries(EXPECTED)) {
    const found = { exitCode: exitCodes[name], ...recordedIn(join(logdir, name)) };
    expect.soft(found, name).toMatchObject({ exitCode: 0, ...expected });
  }
  const screenOf = (name) => trainwatch([join(logdir, name), '--once', '--width', '160', '--height', '48']).stdout;
  const reason = 'loss: reading it would make the job wait for its mps device';
  expect(trainwatch(['check', join(logdir, 'apple_gpu')]).stdout).toContain(`unrecorded  ${reason}`);
  expect(screenOf('apple_gpu')).toContain(`not recorded: ${reason}`);
  const screen = screenOf('second_gpu');
  expect(screen).toMatch(/spans.*host time/);
  expect(screen).toMatch(/\(on the GPU\) +5 +7\.00? ?µs/);
});
