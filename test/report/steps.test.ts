import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { eventFile, START_SEC } from '../support/event-files.ts';
import { CORPUS, tempFolder } from '../support/folders.ts';
import { EVENTS, megatronTags, nemoTags, reportOf } from './reporting.ts';

const reportOfTags = (values, options = {}, to = 10) =>
  reportOf(tempFolder({ [EVENTS]: eventFile({ to, values }) }), options);
const reportOfCase = (name) => reportOf(join(CORPUS, name, 'logs'));
const column = ({ steps }, field) => steps.map((step) => step[field]);

describe("a framework's job", () => {
  test("keeps a dead attempt's steps until they are overwritten", async () => {
    const resumed = (step) => megatronTags(100 + step);
    const folder = tempFolder({
      [`${EVENTS}.b`]: eventFile({ to: 6, values: megatronTags }),
      [`${EVENTS}.a`]: eventFile({ from: 3, to: 4, values: resumed, startSec: START_SEC + 500 }),
    });
    expect(column(await reportOf(folder), 'loss')).toEqual([1, 2, 103, 104, 5, 6]);
  });

  test('drops a step that lacks a required tag, and then excludes by position', async () => {
    const report = await reportOfTags((step) => (step % 2 ? { 'lm loss': step } : megatronTags(step)), {}, 14);
    expect(column(report, 'iteration')).toEqual([2, 4, 6, 8, 10, 12, 14]);
    expect(report.aggregation).toMatchObject({ loss: { min: 12, max: 14 }, tflops_per_gpu: null });
  });

  test('that never logs a required tag keeps its other fields, with a warning', async () => {
    const report = await reportOfTags((step) => ({ 'lm loss': step, 'iteration-time': 2, throughput: 300 }));
    expect(Object.values(report.steps[0])).toEqual([1, 2, 1, null, null, 300]);
    expect(report.aggregation).toMatchObject({ step_time_sec: { mean: 2 }, memory_reserved_bytes: null });
    expect(report.warnings).toMatch(/"mem-reserved-bytes", "mem-allocated-bytes".*--log-memory-to-tensorboard/);
  });

  test('with only a console log gets its steps from there, with a warning', async () => {
    const line = (step) =>
      ` iteration ${step}/ 9 | elapsed time per iteration (ms): 1500.0 | throughput per GPU (TFLOP/s/GPU): 410.5 | lm loss: 2.5E+00 |\n`;
    const header = '------------ arguments ------------\n  num_layers ...... 12\n  world_size ...... 8\n';
    const report = await reportOf(tempFolder({ 'train.log': header + line(1) + line(2) }));
    expect(Object.values(report.steps[1])).toEqual([2, 1.5, 2.5, null, null, 410.5]);
    expect(report.config).toMatchObject({ test_template_name: 'MegatronRun', num_layers: 12, world_size: 8 });
    expect(report.warnings).toContain('no event file with');
  });
});

describe('any other job', () => {
  test('has its step time from the wall clock, and a first step without one', async () => {
    const report = await reportOfTags((step) => ({ 'train/loss': step, 'val/loss': 99 }), {}, 3);
    expect([column(report, 'step_time_sec'), column(report, 'loss')]).toEqual([
      [null, 1, 1],
      [1, 2, 3],
    ]);
    expect(report.warnings).toContain('wall times');
  });

  test('has its step time from spans', async () => {
    const report = await reportOfCase('trace-otlp');
    expect(column(report, 'iteration')).toEqual(Array.from({ length: 30 }, (_, at) => at + 1));
    expect(report.aggregation).toMatchObject({ step_time_sec: { mean: expect.any(Number) }, loss: null });
  });

  test("has memory in bytes: the GPU's, and a peak only if there is nothing else", async () => {
    const report = await reportOfTags(() => ({
      step_time_ms: 250,
      'memory/max_reserved(%)': 50,
      'memory/max_reserved(GiB)': 4,
      cpu_memory_allocated_mb: 9,
      peak_memory_allocated_mb: 7,
      memory_allocated_mb: 5,
    }));
    expect(Object.values(report.steps[0])).toEqual([1, 0.25, null, 2 ** 32, 5e6, null]);
  });

  test("has the whole job's TFLOP/s only once its GPUs are known", async () => {
    const values = () => ({ loss: 1, total_tflops: 800 });
    expect((await reportOfTags(values)).steps[0].tflops_per_gpu).toBeNull();
    expect((await reportOfTags(values, { set: ['world_size=8'] })).steps[0].tflops_per_gpu).toBe(100);
  });

  test('takes the loss that the user names', async () => {
    const report = await reportOfTags(() => ({ loss: 1, objective: 7 }), { tags: { loss: 'objective' } });
    expect(report.steps[0].loss).toBe(7);
  });
});

test('non-finite values are spelled out, and stay out of the statistics', async () => {
  const loss = { 7: Number.NaN, 8: Infinity };
  const report = await reportOfTags((step) => ({ ...nemoTags(loss[step] ?? step), TFLOPS_per_GPU: Number.NaN }));
  expect(column(report, 'loss').slice(5)).toEqual([6, 'NaN', 'Infinity', 9, 10]);
  expect(report.aggregation.loss).toMatchObject({ min: 6, max: 10 });
  expect(Object.values(report.aggregation.tflops_per_gpu)).toEqual(Array(6).fill(null));
  expect(report.warnings).toContain('loss is NaN or infinite in 2 of 5 steps');
});

test('with every step excluded, the aggregation is null', async () => {
  const report = await reportOfTags(nemoTags, {}, 5);
  expect([report.steps.length, report.aggregation]).toEqual([5, null]);
});

test.each([0, 1, 4001])('the text of %d steps is JSON with an indent of 2', async (count) => {
  const { text, steps } = await reportOfTags(count > 0 ? nemoTags : () => ({ lr: 1 }), {}, count || 1);
  expect(steps).toHaveLength(count);
  expect(text).toBe(`${JSON.stringify(JSON.parse(text), null, 2)}\n`);
});
