import { describe, expect, test } from 'vitest';
import { DIALECTS } from '../../src/formats/console/dialects/table.ts';
import { readLog, traceback } from './console-support.ts';

async function expectSample({ lines, points, step, totalSteps, isFinished = false }, options = {}) {
  const log = await readLog(lines, options);
  expect(log.tags).toEqual(expect.arrayContaining(Object.keys(points)));
  expect(Object.fromEntries(Object.keys(points).map((tag) => [tag, log.points(tag)]))).toEqual(points);
  expect([log.facts.step, log.facts.totalSteps]).toEqual([step, totalSteps]);
  expect(log.facts.outcome?.state).toBe(isFinished ? 'finished' : undefined);
}

describe.each(DIALECTS)('$name', ({ samples }) => {
  test.each(samples)('sample %#', (sample) => expectSample(sample));
  test('is found under any name', () => expectSample(samples[0], { name: 'result.txt' }));
  test("is read behind srun's labels", () =>
    expectSample({ ...samples[0], lines: samples[0].lines.map((line) => `0: ${line.replaceAll('\r', '\r0: ')}`) }));
});

const losses = (tag, first, second) => ({
  points: {
    [tag]: [
      [first, 0.75],
      [second, 0.5],
    ],
  },
  step: second,
});
const twice = (print) => [print(1, '0.7500'), print(2, '0.5000')].flat();

test.each([
  {
    name: 'Detectron2',
    lines: twice(
      (n, loss) =>
        `[03/02 09:00:${n}0 d2.utils.events]:  eta: 1:00:00  iter: ${20 * n - 1}  total_loss: ${loss}  loss_cls: 0.${n}  time: 0.5000  data_time: 0.0100  lr: 0.001  max_mem: 2000M`,
    ),
    ...losses('total_loss', 19, 39),
  },
  {
    name: 'MetricLogger',
    lines: twice(
      (n, loss) =>
        `Epoch: [0]  [ ${n}0/500]  eta: 0:04:00  lr: 0.000100  loss: ${loss} (0.8000)  time: 0.5000  data: 0.0002  max mem: 9000`,
    ),
    ...losses('loss', 10, 20),
  },
  {
    name: 'mmcv',
    lines: twice(
      (n, loss) =>
        `2026-03-02 09:00:${n}0,100 - mmdet - INFO - Epoch [1][${50 * n}/700]\tlr: 2.000e-03, eta: 1:00:00, time: 0.200, data_time: 0.010, loss_cls: 0.${n}, loss: ${loss}`,
    ),
    ...losses('loss', 50, 100),
  },
  {
    name: 'fairseq',
    lines: twice(
      (n, loss) =>
        `2026-03-02 09:00:${n}0 | INFO | train_inner | epoch 001:    ${n}00 / 900 loss=${loss}, ppl=1.5, wps=9000, ups=10, num_updates=${n}00, lr=0.0001, wall=${n}0`,
    ),
    ...losses('loss', 100, 200),
  },
  {
    name: 'DeepSpeed',
    lines: twice((n, loss) => [
      `[2026-03-02 09:00:${n}0,100] [INFO] [logging.py:96:log_dist] [Rank 0] step=${n}0, skipped=0, lr=[5e-05], mom=[(0.9, 0.95)]`,
      `steps: ${n}0 loss: ${loss} iter time (s): 1.000 samples/sec: 32.000`,
    ]),
    ...losses('loss', 10, 20),
  },
  {
    name: 'verl',
    lines: twice(
      (n, loss) =>
        `(TaskRunner pid=77) step:${n} - actor/pg_loss:${loss} - critic/score/mean:0.${n} - timing_s/step:9.250`,
    ),
    ...losses('actor/pg_loss', 1, 2),
  },
  {
    name: 'nnU-Net v2',
    lines: twice((n, loss) =>
      [
        `Epoch ${n - 1}`,
        'Current learning rate: 0.01',
        `train_loss ${loss}`,
        `val_loss 0.${n}`,
        `Pseudo dice [0.${n}]`,
        'Epoch time: 60.0 s',
      ].map((text) => `2026-03-02 09:0${n}:00.100000: ${text} `),
    ),
    ...losses('train_loss', 0, 1),
  },
  {
    name: 'nnU-Net v1',
    lines: twice((n, loss) => [
      `epoch:  ${n - 1}`,
      ...[`train loss : ${loss}`, `validation loss: 0.${n}`, 'lr: 0.009991', 'This epoch took 60.000000 s'].map(
        (text) => `2026-03-02 09:0${n}:00.100000: ${text}`,
      ),
    ]),
    ...losses('train loss', 0, 1),
  },
])('$name needs no dialect', (sample) => expectSample(sample));

const kerasBar = (count) => `\r${count}/9 ${'━'.repeat(20)} 1s 90ms/step - loss: 0.${count}000`;

test("a traceback that starts on Keras's bar is the cause", async () => {
  const log = await readLog(['Epoch 1/2', kerasBar(1) + kerasBar(2) + traceback('ValueError: bad batch').join('\n')]);
  expect(log.points('loss')).toEqual([
    [1, 0.1],
    [2, 0.2],
  ]);
  expect(log.facts.outcome).toMatchObject({
    state: 'failed',
    incidents: [{ text: expect.stringContaining('bad batch') }],
  });
});

test('a pattern sees the line as it was printed, and wins', async () => {
  const log = await readLog(['s:1 trl:9.5000', 's:2 trl:9.2500'], { patterns: ['s:(?<step>\\d+) trl:(?<mine>\\S+)'] });
  expect(log.tags).toEqual(['mine']);
  expect(log.points('mine')).toEqual([
    [1, 9.5],
    [2, 9.25],
  ]);
});

test("a slow rank's Keras line is not taken for the next epoch's", async () => {
  const ranks = (...lines) => [lines, lines, lines].flat();
  const result = (loss) => `8/8 - 5s - loss: ${loss}`;
  const log = await readLog([
    ...ranks('Epoch 1/9'),
    ...ranks(result('0.7500'), 'Epoch 2/9'),
    ...ranks(result('0.5000'), 'Epoch 3/9'),
  ]);
  expect(log.points('loss')).toEqual([
    [8, 0.75],
    [16, 0.5],
  ]);
});
