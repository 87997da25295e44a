// Real TensorFlow.js, on its native binding.
import { spawnSync } from 'node:child_process';
import { readdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { COMPILE_EXAMPLE, docExamples, projectWith, statsOf } from '../recorder/recording.ts';
import { readTrace } from '../recorder/trace-reading.ts';
import { tempFolder } from '../support/folders.ts';
import { metricOn, showsStepAfter } from '../support/screen-reading.ts';
import { startTrainwatch } from '../support/tmux.ts';

const STEP = 'training_loop/training_single_iteration';

function projectWithTfjs(files = {}) {
  const installed = process.env.TRAINWATCH_TEST_TFJS;
  if (!installed)
    throw new Error('Set TRAINWATCH_TEST_TFJS to a folder made by .ci/build-tfjs: see docs/development.md.');
  const project = projectWith(files);
  symlinkSync(join(installed, 'node_modules/@tensorflow'), join(project, 'node_modules/@tensorflow'));
  return project;
}

function node(cwd, args) {
  const { status, stdout, stderr } = spawnSync(process.execPath, args, { cwd, encoding: 'utf8' });
  expect(status, stdout + stderr).toBe(0);
  return stdout;
}

test('`demo --tfjs` is watched as it learns, and leaves nothing behind', async () => {
  const temp = tempFolder();
  const pane = startTrainwatch(['demo', '--tfjs'], {
    width: 160,
    height: 48,
    cwd: projectWithTfjs(),
    env: { TMPDIR: temp },
  });
  await pane.waitFor(
    showsStepAfter(200),
    '/15,000',
    'val/acc',
    '● training_loop',
    /preprocessing.* MiB/,
    (screen) => metricOn(screen, 'train/loss')?.last < 1,
  );
  pane.sendKeys('q');
  expect(await pane.exitCode()).toBe(0);
  await pane.expectNoProcessLeft();
  expect(readdirSync(temp)).toEqual([]);
});

test("the docs' example", () => {
  const cwd = projectWithTfjs({ 'example.ts': docExamples().find((code) => code.includes('@tensorflow')) });
  node(cwd, [...COMPILE_EXAMPLE, '--skipLibCheck']);
  node(cwd, ['example.js']);
  const { spans, metrics } = statsOf(join(cwd, 'runs/a'));
  expect(spans[STEP]).toMatchObject({ count: 20, open: 0 });
  expect(metrics).toMatchObject({ 'train/loss': { count: 20 }, 'val/loss': { count: 2, last_step: 20 } });
});

test('`fitDataset`, resumed and after a built-in callback, gives the losses of its own history and leaks no tensor', () => {
  const job = `
    import tf from '@tensorflow/tfjs-node-gpu';
    import { startRecorder, tfjsCallback } from 'trainwatch/recorder';
    const model = tf.sequential({ layers: [tf.layers.dense({ inputShape: [1], units: 1 })] });
    model.compile({ optimizer: 'sgd', loss: 'meanSquaredError' });
    const data = tf.data.array([1, 2, 3, 4, 5, 6].map((x) => ({ xs: [x], ys: [2 * x] }))).batch(2);
    async function fit(...ours) {
      const before = tf.memory().numTensors;
      const callbacks = [tf.callbacks.earlyStopping({ patience: 9 }), ...ours];
      const { history } = await model.fitDataset(data, { initialEpoch: 1, epochs: 3, validationData: data, verbose: 0, callbacks });
      return { history, leaked: tf.memory().numTensors - before };
    }
    await fit();
    console.log(JSON.stringify([await fit(), await fit(tfjsCallback(startRecorder('a')))]));`;
  const cwd = projectWithTfjs({ 'job.js': job });
  const [without, { history, leaked }] = JSON.parse(node(cwd, ['job.js']));
  const { spans, metrics } = statsOf(join(cwd, 'a'));
  expect(leaked).toBe(without.leaked);
  expect(spans[STEP].count).toBe(6);
  expect(metrics['train/loss']).toMatchObject({ count: 6, first_step: 4, last_step: 9 });
  expect(metrics['val/loss'].last).toBe(history.val_loss.at(-1));
  const settings = readTrace(join(cwd, 'a')).filter(({ name }) => name === 'trainwatch_settings');
  expect(settings.map(({ args }) => args)).toEqual([{ total_steps: 9 }, { batch_size: 2 }]);
});
