import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { train } from '../../demo/training-job.ts';
import { recordInMemory } from '../recorder/recording.ts';
import { closedPaths } from '../recorder/trace-reading.ts';
import { tempFolder } from '../support/folders.ts';

async function trainUnpaced(totalSteps: number) {
  const logdir = tempFolder();
  const { recorder, events } = recordInMemory();
  await train(recorder, { logdir, totalSteps, wait: async () => {} });
  recorder.end();
  return { logdir, events: events() };
}

test('a short training lowers the loss, also on held-out data', async () => {
  const { events } = await trainUnpaced(300);
  const change = (tag: string) => {
    const values = events.flatMap(({ args }) => args?.[tag] ?? []) as number[];
    return values.at(-1)! / values[0]!;
  };
  expect(change('train/loss')).toBeLessThan(0.8);
  expect(change('val/loss')).toBeLessThan(0.8);
  expect(change('val/accuracy')).toBeGreaterThan(1.2);
});

test('records its settings, its tags and the standard span tree, and saves a checkpoint', async () => {
  const { logdir, events } = await trainUnpaced(2);
  expect(events[1]!.args).toMatchObject({ total_steps: 2, batch_size: 256 });
  const trainTags = ['train/loss', 'train/accuracy', 'train/grad_norm', 'train/learning_rate'];
  expect(events.filter(({ ph }) => ph === 'C').map(({ step, args }) => [step, Object.keys(args!)])).toEqual([
    [1, trainTags],
    [2, trainTags],
    [2, ['val/loss', 'val/accuracy']],
  ]);
  const loop = 'application/training_loop';
  const step = `${loop}/training_single_iteration`;
  expect([...new Set(closedPaths(events))]).toEqual([
    'application/data_loader_initialization',
    'application/model_initialization',
    'application/optimizer_initialization',
    `${step}/data_loading`,
    `${step}/model_forward`,
    `${step}/zero_grad`,
    `${step}/model_backward`,
    `${step}/optimizer_update`,
    step,
    `${loop}/validation_loop/validation_single_iteration`,
    `${loop}/validation_loop`,
    `${loop}/checkpoint_save_sync`,
    loop,
    'application',
  ]);
  expect(readFileSync(join(logdir, 'checkpoint.bin')).readDoubleLE(0)).toBe(2);
});
