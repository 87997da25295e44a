import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { COMPILE_EXAMPLE, docExamples, projectWith, statsOf } from './recording.ts';

// The one for TensorFlow.js is among the integration tests.
const [first, withCallbacks, ...others] = docExamples().filter((code) => !code.includes('@tensorflow'));

function run(code) {
  const cwd = projectWith({ 'example.ts': code });
  for (const args of [COMPILE_EXAMPLE, ['example.js']]) {
    expect(spawnSync(process.execPath, args, { cwd, encoding: 'utf8' })).toMatchObject({
      stdout: '',
      stderr: '',
      status: 0,
    });
  }
  return statsOf(join(cwd, 'runs/a'));
}

test('every example is run', () => {
  expect(others).toEqual([]);
});

test('the first example', () => {
  const { spans, metrics, phases } = run(first);
  expect(spans['training_single_iteration/data_loading']).toMatchObject({ count: 20, open: 0 });
  expect(metrics['train/loss']).toMatchObject({ count: 20, last: 0.05 });
  expect(phases).toMatchObject([{ tag: 'training' }]);
});

test('the example of callbacks', () => {
  const { spans, metrics, phases } = run(withCallbacks);
  const epochs = metrics['valid/loss'].count;
  expect(metrics['valid/loss'].last).toBeLessThan(1e-6);
  expect(epochs).toBeLessThan(100);
  expect(spans['training_loop/training_single_iteration/data_loading'].count).toBe(3 * epochs);
  expect(spans['training_loop/validation_loop/validation_single_iteration'].count).toBe(epochs);
  expect(phases).toMatchObject([{ tag: 'training' }]);
});
