// One run of a script of hand-written loops, since each start of PyTorch takes seconds.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ROOT, tempFolder } from '../support/folders.ts';
import { pythonWith } from '../support/python.ts';
import { statsOf, succeed, tracesIn, underRun } from '../support/recording.ts';

const steps = (count, parts = {}) => ({ training_single_iteration: count, optimizer_update: count, ...parts });
const ONE_PASS = steps(5, { data_loading: 5, model_forward: 5, zero_grad: 5, model_backward: 5, validation_loop: 0 });
const TWO_OPTIMIZERS = steps(5, { optimizer_update: 10, model_backward: 10 });
const VALIDATED = steps(10, {
  data_loading: 16,
  model_forward: 16,
  validation_loop: 2,
  validation_single_iteration: 6,
});

/** Counts by span name, and the last value or step of some tags. */
const EXPECTED = {
  accumulation: { ...steps(6, { data_loading: 18, model_backward: 18 }), loss: expect.closeTo(2), samples: 72 },
  epochs_with_a_short_batch: { ...steps(33, { data_loading: 33, model_backward: 33 }), loss: 2, samples: 126 },
  failing_batches: { ...steps(18, { model_forward: 20, model_backward: 18 }), step: 18, samples: 80 },
  span_across_steps: { ...steps(20, { data_loading: 20, model_forward: 20, shard: 4 }), samples: 80 },
  gan: { ...TWO_OPTIMIZERS, samples: 20 },
  gan_without_loader: { ...TWO_OPTIMIZERS, samples: 20 },
  unused_optimizer: steps(5),
  evaluation_without_loader: steps(6, { validation_loop: 2, validation_single_iteration: 8, model_forward: 14 }),
  no_grad_inside_the_loop: VALIDATED,
  validation_with_gradients: VALIDATED,
  validation_in_train_mode: VALIDATED,
  accelerate: { ...VALIDATED, samples: 40 },
  teacher: steps(10, { model_forward: 20, validation_loop: 0 }),
  trains_in_eval_mode: ONE_PASS,
  closure: steps(5, { model_forward: 5, model_backward: 5 }),
  loss_scaling: { ...ONE_PASS, loss: 2 },
  workers: { ...ONE_PASS, samples: 18 },
  on_a_thread: TWO_OPTIMIZERS,
  resumed: { ...ONE_PASS, step: 45 },
  resumed_from_a_saved_step: { ...ONE_PASS, step: 45 },
  resumed_inside_an_epoch: { ...ONE_PASS, step: 5 },
  compiled_model: ONE_PASS,
  compiled_step: steps(5, { model_backward: 5 }),
  recompiled: steps(7, { model_forward: 7, torch_compile: 1, torch_recompile: 2 }),
  distributed_checkpoint: {
    checkpoint_save_sync: 1,
    checkpoint_save_async: 1,
    checkpoint_save_finalization: 1,
    checkpoint_load: 1,
  },
};

test('steps and validation passes are found in loops of many shapes', async () => {
  const logdir = tempFolder();
  const script = join(ROOT, 'test/fixtures/recorded/loop_shapes.py');
  const { stdout, stderr } = await succeed(underRun(logdir, [pythonWith('torch', 'accelerate'), script]));
  const pids = JSON.parse(stdout);
  const traceOf = (shape) => tracesIn(logdir).find((path) => path.endsWith(`.${pids[shape]}.trace.json`));
  expect(stderr).not.toContain('trainwatch:');
  expect(Object.keys(pids).sort()).toEqual(Object.keys(EXPECTED).sort());
  expect(tracesIn(logdir), "no file for the parent or a loader's worker").toHaveLength(Object.keys(pids).length);

  for (const [shape, expected] of Object.entries(EXPECTED)) {
    const [{ spans, metrics }] = statsOf(traceOf(shape)).runs;
    const [loss, samples] = ['train/loss', 'train/samples_seen'].map((tag) => metrics.find((each) => each.tag === tag));
    const found = { validation_loop: 0, loss: loss.last, step: loss.last_step, samples: samples.last };
    for (const { path, count } of spans) found[path.at(-1)] = (found[path.at(-1)] ?? 0) + count;
    expect.soft(found, shape).toMatchObject(expected);
  }
  const lacksItsStep = (shape) => readFileSync(traceOf(shape), 'utf8').includes('steps before the resume');
  expect(Object.keys(EXPECTED).filter(lacksItsStep)).toEqual(['resumed_inside_an_epoch']);
});
